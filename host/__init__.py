"""The game master. docs/architecture.md says what each part of it does."""
