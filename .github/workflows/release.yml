# Builds a binary for each system, tries it, and attaches it to the release for the tag.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
env:
  RUSTUP_TOOLCHAIN: "1.100"
  # Otherwise the program needs the Visual C++ runtime to be installed.
  CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target ${{ matrix.target }}
      - name: Check that this system plays the same battles
        run: cargo test --locked --release --target ${{ matrix.target }} --test suite signatures
      - run: cargo install --locked --path . --target ${{ matrix.target }} --root dist
      - name: Try it
        run: dist/bin/evenfield new battle.toml && dist/bin/evenfield run battle.toml
      - name: Pack it
        run: |
          cp -r README.md LICENSE-* configs docs dist/bin/
          cd dist/bin && 7z a ../../evenfield-${{ matrix.target }}.zip .
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: evenfield-*.zip
  publish:
    needs: build
    permissions:
      contents: write
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" evenfield-*.zip --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
