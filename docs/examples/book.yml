name: book

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  QUOD_GIT: https://example.org/quod.git
  QUOD_REV: COMMIT

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - id: binary
        uses: actions/cache@v6
        with:
          path: ~/.cargo/bin/quod
          key: quod-${{ runner.os }}-${{ env.QUOD_REV }}
      - if: steps.binary.outputs.cache-hit != 'true'
        run: |
          rustup update stable
          cargo install --locked --git "$QUOD_GIT" --rev "$QUOD_REV"
      - run: quod check --strict --format github
      - if: github.event_name == 'push'
        run: quod build --strict
      - if: github.event_name == 'push'
        uses: actions/upload-pages-artifact@v5
        with:
          path: public
          include-hidden-files: true

  publish:
    if: github.event_name == 'push'
    needs: check
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
