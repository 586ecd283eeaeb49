name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: ${{ matrix.name }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: run
            command: .ci/run
          - name: install
            command: .ci/install-check
          - name: browser
            command: .ci/browser-test
          - name: yarn
            command: cargo test --manifest-path examples/yarn/Cargo.toml
    steps:
      - uses: actions/checkout@v4
        with:
          # Cargo cannot fetch from a shallow clone.
          fetch-depth: 0
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
          rustup default 1.95
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            ~/.cache/wayfarer-ci
            examples/yarn/target
          key: ${{ matrix.name }}-1.95-${{ hashFiles('Cargo.lock', 'examples/yarn/Cargo.lock') }}
      # Ubuntu forbids them by default, and the window test hides the checkout in one.
      - name: Allow user namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: ${{ matrix.command }}

  platforms:
    name: ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15]
    env:
      # With it, the test programs do not fit on the runner's disk.
      CARGO_PROFILE_DEV_DEBUG: "false"
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal
          rustup default 1.95
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target
          key: ${{ matrix.os }}-1.95-${{ hashFiles('Cargo.lock') }}
      - run: cargo test --locked --no-fail-fast --features wayfarer_cli/audio
      - run: cargo run --locked --features wayfarer_cli/audio --bin wayfarer -- pack assets/mill --out "${{ runner.temp }}/mill"
