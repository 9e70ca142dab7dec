# Builds the binaries for a tag such as v1.0.0, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      # So that the binary needs no C runtime beside it.
      RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add "$TARGET"
      - run: cargo build --release --locked --target "$TARGET"
      - name: Run and pack
        run: |
          name="chuhe-$GITHUB_REF_NAME-$TARGET"
          mkdir "$name" out
          cp -r README.md LICENSE-* docs "$name"
          "target/$TARGET/release/chuhe" bench | tail -n 1 | cut -d ' ' -f 1 > "out/$TARGET.bench"
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET/release/chuhe.exe" "$name"
            7z a "out/$name.zip" "$name"
          else
            cp "target/$TARGET/release/chuhe" "$name"
            tar czf "out/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: out

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Every platform searches the same tree
        run: test "$(sort -u ./*.bench | wc -l)" = 1
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./chuhe-*
        env:
          GH_TOKEN: ${{ github.token }}
