// The validator badge would send this service's address to a third party.
SwaggerUIBundle({ url: "openapi.yaml", dom_id: "#docs", deepLinking: true, validatorUrl: null });
