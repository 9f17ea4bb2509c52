# NOT YET RUN: this file has been checked with actionlint only. A tag of v and the version gets a
# draft release with all the packages.
name: Build, test and pack (not yet run)

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  debian:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Install git
        run: apt-get update && apt-get install --yes git ca-certificates make
      - uses: actions/checkout@v4
      - name: Compare the tag with the version
        if: github.ref_type == 'tag'
        run: grep -F "project(understudy VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - name: Test
        run: make test
      - name: Pack
        run: make deb
      - uses: actions/upload-artifact@v4
        with:
          name: packages-debian
          if-no-files-found: error
          path: dist/

  ports:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Install git
        run: apt-get update && apt-get install --yes git ca-certificates make
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - name: Build and test for Windows, Linux, ARM64 and the web
        run: make ports
      - name: Pack the site and the test programs
        run: |
          (cd dist && cmake -E tar cf understudy-web.zip --format=zip web && rm -r web npm)
          cmake --build build/windows-x64 --target understudy-samples
          cmake --build build/linux-arm64 --target understudy-samples
          tar czf programs.tar.gz build/windows-x64/bin build/linux-arm64/bin
      - uses: actions/upload-artifact@v4
        with:
          name: packages-ports
          if-no-files-found: error
          path: dist/
      - uses: actions/upload-artifact@v4
        with:
          name: programs
          path: programs.tar.gz

  # The same programs on the real systems, in place of Wine and QEMU.
  real:
    name: ${{ matrix.preset }} on ${{ matrix.os }}
    needs: ports
    strategy:
      fail-fast: false
      matrix:
        include:
          - { preset: windows-x64, os: windows-latest }
          - { preset: linux-arm64, os: ubuntu-24.04-arm }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: programs
      - name: Test
        env:
          UNDERSTUDY_HOME: home
        run: |
          tar xzf programs.tar.gz
          cd build/${{ matrix.preset }}/bin
          for tests in ./*_tests*; do "$tests" --gtest_brief=1; done
          long=$(printf 'a folder with a long name/%.0s' {1..12})
          ./understudy-samples .
          ./understudy retarget runner.glb --to gardener.glb -o "$long/歩く.fbx"
          ./understudy check "$long/歩く.fbx" --source runner.glb

  sweep:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Install git
        run: apt-get update && apt-get install --yes git ca-certificates make
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - name: Lint and sanitise everything
        run: git config --global --add safe.directory "$PWD" && make sweep

  vcpkg:
    name: ${{ matrix.preset }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { preset: windows, os: windows-latest, triplet: x64-windows-static-md }
          - { preset: macos, os: macos-latest, triplet: arm64-osx }
    runs-on: ${{ matrix.os }}
    env:
      MACOSX_DEPLOYMENT_TARGET: "14.0"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: microsoft/vcpkg
          ref: "2025.04.09"
          path: build/vcpkg
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: ilammy/msvc-dev-cmd@v1
        if: runner.os == 'Windows'
      - name: Install the tools
        env:
          VCPKG: ${{ github.workspace }}/build/vcpkg
        run: |
          echo "VCPKG_ROOT=${VCPKG//\\//}" >>"$GITHUB_ENV"
          # The ports of that vcpkg predate CMake 4.
          python -m pip install 'cmake<4' ninja
          npm ci --prefix apps/studio/web --ignore-scripts
      - name: Build
        run: |
          cmake --preset ${{ matrix.preset }}
          cmake --build build
      - name: Test
        run: ctest --test-dir build --parallel 4 --output-on-failure --no-tests=error
      - name: Pack
        run: |
          cpack --config build/CPackConfig.cmake -B build/packed
          python -m pip wheel . --no-deps --wheel-dir dist \
            -C "cmake.define.CMAKE_TOOLCHAIN_FILE=$VCPKG_ROOT/scripts/buildsystems/vcpkg.cmake" \
            -C cmake.define.VCPKG_TARGET_TRIPLET=${{ matrix.triplet }}
      - name: Add the program and the add-on, which for Windows come from the ports
        if: runner.os == 'macOS'
        run: cp build/packed/understudy-* build/understudy-blender-*.zip dist/
      - name: Run the main job with the wheel
        run: |
          python -m pip install dist/*.whl
          build/bin/understudy-samples build/demo
          python examples/five_lines.py build/demo/runner.glb build/demo/gardener.glb build/demo/out.glb
          build/bin/understudy check build/demo/out.glb --source build/demo/runner.glb
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.preset }}
          if-no-files-found: error
          path: dist/

  release:
    if: github.ref_type == 'tag'
    needs: [debian, ports, real, sweep, vcpkg]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: packages-*
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --generate-notes
