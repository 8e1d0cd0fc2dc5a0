# Setup: `uv sync && npm ci && uv run pre-commit install`. The lock files pin the tools' versions.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: uv run ruff check --fix --force-exclude
        language: system
        types: [python]
        require_serial: true
      - id: ruff-format
        name: ruff format
        entry: uv run ruff format --force-exclude
        language: system
        types: [python]
        require_serial: true
      - id: djangofmt-check
        name: djangofmt check
        entry: uv run djangofmt check --fix
        language: system
        files: ^templates/.*\.html$
        require_serial: true
      - id: djangofmt
        name: djangofmt
        entry: uv run djangofmt
        language: system
        files: ^templates/.*\.html$
        require_serial: true
      - id: biome
        name: biome check
        entry: npx --no -- biome check --write --error-on-warnings --no-errors-on-unmatched
        language: system
        files: ^(static/.*\.(css|js)|biome\.json)$
        require_serial: true
