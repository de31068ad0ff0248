ARG PYTHON=3.11

FROM python:${PYTHON}-slim-bookworm AS build
# gunicorn's C parser may come as source.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends gcc libc6-dev \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /source
COPY requirements/run.txt requirements/
RUN python -m venv /opt/spadille \
    && /opt/spadille/bin/pip install --no-cache-dir --requirement requirements/run.txt
COPY . .
RUN /opt/spadille/bin/pip install --no-cache-dir --no-deps .

FROM python:${PYTHON}-slim-bookworm
# Debian keeps only the newest build of a package, so a pinned version would soon stop installing.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends redis-server tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home --home-dir /data spadille
COPY --from=build /opt/spadille /opt/spadille
ENV PATH="/opt/spadille/bin:$PATH" PYTHONUNBUFFERED=1

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
# Every command finds its store in ./spadille-data, so `docker exec` needs no flags.
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
# tini reaps the processes that `serve` leaves to the system.
ENTRYPOINT ["tini", "--", "spadille"]
CMD ["serve", "--host", "0.0.0.0"]
