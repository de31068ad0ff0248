# Alert rules for Prometheus. List this file under `rule_files`, and name the scrape job `spadille`.
groups:
  - name: spadille
    rules:
      - alert: SpadilleDown
        expr: up{job="spadille"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Spadille's metrics cannot be read
          description: >-
            The API is down, Redis is away (/metrics is then 503), or the admin key is wrong. GET /readyz says which of
            the first two. No other alert can fire meanwhile.

      - alert: SpadilleNotScraped
        expr: absent(up{job="spadille"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Prometheus has no target in the job spadille
          description: >-
            No other alert can fire. Check the scrape configuration and service discovery.

      - alert: SpadilleNoWorker
        expr: spadille_processes{role="worker"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No worker is running
          description: >-
            Nobody is paid, no clock runs and no webhook is sent. Start `spadille worker`.

      - alert: SpadilleOldDebt
        expr: spadille_oldest_debt_seconds > 60
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A payout or refund has been owed for over a minute
          description: >-
            GET /v1/admin/obligations says to whom, and why.

      - alert: SpadilleWalletDown
        expr: max_over_time(spadille_wallet_down[1m]) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The platform's wallet is not answering
          description: >-
            Stakes are refused and payouts wait. They are made by themselves when it is back.

      - alert: SpadilleWitnessAway
        expr: spadille_oldest_call_seconds > 30
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A move has waited for its witness for over a minute
          description: >-
            Its game is cancelled after 15 minutes, unless it is held. The worker's log says what the witness answered.

      - alert: SpadilleHeldGames
        expr: spadille_held_games > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Games are held until an admin decides
          description: >-
            Their players and their money wait. The runbook says when to release one and when to cancel it.

      - alert: SpadilleClockSkew
        expr: spadille_clock_skew_seconds > 5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A host's clock is more than 5 seconds from Redis's
          description: >-
            Deadlines and signed timestamps follow Redis's clock. Check NTP on every host, Redis's first.

      - alert: SpadilleWorkWaiting
        expr: min_over_time(spadille_queue_depth{lane=~"clock|money|wallet"}[2m]) > 100
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: Due work is waiting for a worker
          description: >-
            Clocks or payouts run late. Check that the queue's Redis is up, then add workers.

      - alert: SpadilleServerErrors
        expr: sum without (operation, status) (rate(spadille_requests_total{status=~"5.."}[2m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Requests keep getting 5xx
          description: >-
            Redis is full or failing, the wallet or the witness is away, or there is a fault. The API's log has each one.

      - alert: SpadilleWebhookPaused
        expr: spadille_webhook_paused == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: A webhook answered 410 and is paused
          description: >-
            Its deliveries pile up, and their games cannot be archived. Its platform must resume or delete it.

      - alert: SpadilleWebhookBacklog
        expr: spadille_webhook_backlog > 1000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A webhook's receiver is down or too slow
          description: >-
            Past 50,000 pending deliveries the oldest are lost. GET /v1/webhooks/{id}/deliveries has the errors.
