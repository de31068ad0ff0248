"""The schemas that check requests and describe answers, and openapi.yaml as made from them."""
