# Builds a binary for each system, tries it, and attaches it to the release for the tag.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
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
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup target add ${{ matrix.target }}
      - run: cargo install --locked --path . --target ${{ matrix.target }} --root dist
      - name: Try it
        run: dist/bin/evenfield new battle.toml && dist/bin/evenfield run battle.toml
      - name: Pack it
        run: |
          cp -r README.md LICENSE-* configs docs dist/bin/
          cd dist/bin && 7z a ../../evenfield-${{ matrix.target }}.zip .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: evenfield-*.zip
  publish:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" evenfield-*.zip --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
