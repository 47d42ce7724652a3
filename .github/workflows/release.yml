# A tag such as v0.1.0 drafts a release with a binary and a VS Code extension for each platform.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu on offer, since a binary needs the glibc that it was linked with.
          - { platform: linux-x64, runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { platform: darwin-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64, runner: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      BINARY: target/${{ matrix.target }}/release/nir-analyzer${{ matrix.suffix }}
      NAME: nir-analyzer-${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --target ${{ matrix.target }}
          cargo +stable build --locked --release --target ${{ matrix.target }}
          "$BINARY" compile examples/loop.nir
      - name: Compare the tag with the versions
        if: github.ref_type == 'tag'
        run: |
          test "$("$BINARY" --version)" = "nir-analyzer ${GITHUB_REF_NAME#v}"
          test "$(node -p "require('./editors/vscode/package.json').version")" = "${GITHUB_REF_NAME#v}"
      - name: Pack
        run: |
          mkdir -p dist "$NAME/completions"
          cp -R "$BINARY" LICENSE README.md docs examples "$NAME"
          "$BINARY" completions bash > "$NAME/completions/nir-analyzer.bash"
          "$BINARY" completions zsh > "$NAME/completions/_nir-analyzer"
          "$BINARY" completions fish > "$NAME/completions/nir-analyzer.fish"
          "$BINARY" completions powershell > "$NAME/completions/nir-analyzer.ps1"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$NAME.zip" "$NAME"; else tar czf "dist/$NAME.tar.gz" "$NAME"; fi
          cd editors/vscode
          npm ci
          npm run package -- --server "../../$BINARY" --target ${{ matrix.platform }} --out "../../dist/$NAME.vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum nir-analyzer-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes nir-analyzer-* SHA256SUMS
