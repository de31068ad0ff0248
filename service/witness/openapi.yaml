openapi: 3.1.0
info:
  title: Spadille witness
  version: "1"
  description: |
    A witness holds a secret seed for each game, and releases one share of it for each move that the house has fixed.
    It never signs two digests for one number, and each change is on disk before it is answered.

    Bytes are lower-case hex. A signature is Ed25519, over the line `spadille-witness-1` and then the lines that its
    operation lists, joined by `\n` with none at the end. Every request can safely be repeated. The GETs are open to all,
    from any origin.
security: []
paths:
  /v1/key:
    get:
      operationId: getKey
      summary: The witness's Ed25519 public key
      responses:
        "200":
          description: The key.
          content:
            application/json:
              schema:
                type: object
                required: [key]
                properties:
                  key: {$ref: "#/components/schemas/Bytes32"}
  /v1/games/{game_id}:
    parameters: [$ref: "#/components/parameters/GameId"]
    get:
      operationId: getGame
      summary: What the witness has done for a game
      responses:
        "200":
          description: More `calls` than a finished game's proof has answers means that the house may have looked.
          content:
            application/json:
              schema:
                type: object
                required: [commitment, calls, closed]
                properties:
                  commitment: {$ref: "#/components/schemas/Bytes32"}
                  calls: {type: integer, minimum: 0}
                  closed: {type: boolean}
        "404": {$ref: "#/components/responses/Unknown"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/games/{game_id}/open:
    parameters: [$ref: "#/components/parameters/GameId"]
    post:
      operationId: openGame
      summary: Give a game its seed, unless it has one
      security: [clientKey: []]
      responses:
        "200":
          description: The SHA-256 of the seed's 32 bytes.
          content:
            application/json:
              schema:
                type: object
                required: [commitment]
                properties:
                  commitment: {$ref: "#/components/schemas/Bytes32"}
        "401": {$ref: "#/components/responses/Unauthenticated"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/games/{game_id}/calls:
    parameters: [$ref: "#/components/parameters/GameId"]
    post:
      operationId: callGame
      summary: Fix a move, and get its share
      description: Send the next number, or the last one again with the same digest.
      security: [clientKey: []]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [number, digest]
              additionalProperties: false
              properties:
                number: {type: integer, minimum: 1, description: Written with no fraction or exponent.}
                digest: {$ref: "#/components/schemas/Bytes32"}
      responses:
        "200":
          description: >-
            The share of call N is the HMAC-SHA256 of `call:N` under the seed's bytes. The signed lines are `call`,
            the id, the commitment, the number, the digest and the share.
          content:
            application/json:
              schema:
                type: object
                required: [share, signature]
                properties:
                  share: {$ref: "#/components/schemas/Bytes32"}
                  signature: {$ref: "#/components/schemas/Signature"}
        "401": {$ref: "#/components/responses/Unauthenticated"}
        "404": {$ref: "#/components/responses/Unknown"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/games/{game_id}/close:
    parameters: [$ref: "#/components/parameters/GameId"]
    post:
      operationId: closeGame
      summary: End a game, and get its seed
      description: A game closes once. The same digest gets the same answer again.
      security: [clientKey: []]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [digest]
              additionalProperties: false
              properties:
                digest: {$ref: "#/components/schemas/Bytes32"}
      responses:
        "200":
          description: The signed lines are `close`, the id, the commitment, the count of calls, the digest and the seed.
          content:
            application/json:
              schema:
                type: object
                required: [seed, calls, signature]
                properties:
                  seed: {$ref: "#/components/schemas/Bytes32"}
                  calls: {type: integer, minimum: 0}
                  signature: {$ref: "#/components/schemas/Signature"}
        "401": {$ref: "#/components/responses/Unauthenticated"}
        "404": {$ref: "#/components/responses/Unknown"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /healthz:
    get:
      operationId: checkHealth
      summary: Whether the process answers
      responses:
        "200": {$ref: "#/components/responses/Healthy"}
  /readyz:
    get:
      operationId: checkReadiness
      summary: Whether a write reaches the disk
      responses:
        "200": {$ref: "#/components/responses/Healthy"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /openapi.yaml:
    get:
      operationId: getDescription
      summary: This description
      responses:
        "200":
          description: OpenAPI 3.1.
          content: {text/yaml: {schema: {type: string}}}
components:
  securitySchemes:
    clientKey: {type: http, scheme: bearer, description: One of `SPADILLE_WITNESS_CLIENT_KEYS`.}
  parameters:
    GameId:
      in: path
      name: game_id
      required: true
      schema: {type: string, pattern: "^[a-z0-9]{1,64}$"}
  schemas:
    Bytes32: {type: string, pattern: "^[0-9a-f]{64}$"}
    Signature: {type: string, pattern: "^[0-9a-f]{128}$"}
    Problem:
      type: object
      description: RFC 9457 problem details.
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
  responses:
    Healthy:
      description: All is well.
      content:
        application/json:
          schema:
            type: object
            required: [status]
            properties:
              status: {type: string}
    Unauthenticated:
      description: The client key is missing or unknown.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Unknown:
      description: This witness has not opened that game.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Conflict:
      description: A second digest for a number or a close, an older or a skipped number, or a call after closing.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    TooLarge:
      description: The body is over 1,024 bytes.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Invalid:
      description: The id or the body has the wrong shape. Nothing has changed.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Unavailable:
      description: The disk is full, failing or locked. The request may have taken effect, so repeat it unchanged.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
