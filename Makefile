# Each target installs what it lacks first. docs/development.md describes them.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# Debian's own Python, which sees Debian's pytest and NumPy whatever else is on PATH.
PYTHON ?= $(if $(wildcard /etc/debian_version),/usr/bin/python3,python3)

BUILD := cmake --build build --parallel $(JOBS)
CTEST := ctest --test-dir build --parallel $(JOBS) --output-on-failure --no-tests=error
RELEASE := cmake --preset release --log-level=WARNING
DEVELOP := cmake --preset develop --log-level=WARNING -DPython_EXECUTABLE="$$(command -v $(PYTHON))"

WEB := npm --prefix apps/studio/web run --silent

.PHONY: all demo studio develop test quick fit generate changed sweep lint format bench deb windows linux arm64 web smoke ports sanitize threads fuzz damage
.NOTPARALLEL:

all:
	@scripts/setup.sh build
	@scripts/setup.sh studio || echo "Going on without the studio."
	$(RELEASE)
	$(BUILD) --target understudy-cli understudy-blender understudy-manual

demo: all
	$(BUILD) --target understudy-samples
	build/bin/understudy-samples build/demo
	build/bin/understudy retarget build/demo/runner.glb --to build/demo/gardener.glb -o build/demo/gardener-walk.glb
	build/bin/understudy preview build/demo/gardener-walk.glb --source build/demo/runner.glb --view 55 -o build/demo/preview.png
	@echo "Look at build/demo/preview.png, or open build/demo/gardener-walk.glb in Blender or any glTF viewer."

studio: all
	$(BUILD) --target understudy-samples
	build/bin/understudy-samples build/demo
	build/bin/understudy studio build/demo/gardener.glb build/demo/runner.glb

deb:
	@scripts/setup.sh build studio pack
	cmake --preset debian --log-level=WARNING
	cmake --build build/debian --parallel $(JOBS)
	cpack --config build/debian/CPackConfig.cmake -B build/debian/packed
	mkdir -p dist
	cp build/debian/packed/*.deb build/debian/understudy-blender-*.zip dist

# Each leaves in dist a program that needs no other file, and the Blender add-on with it inside.
windows: PRESET := windows-x64
linux: PRESET := linux-x64
arm64: PRESET := linux-arm64
windows linux arm64:
	@scripts/setup.sh build studio cross
	cmake --preset $(PRESET) --log-level=WARNING
	cmake --build build/$(PRESET) --parallel $(JOBS) --target understudy-archive

# The studio as static files in dist/web, and the npm package.
web:
	@scripts/setup.sh build studio web
	cmake --preset web --log-level=WARNING
	cmake --build build/web --parallel $(JOBS) --target understudy-web

develop:
	@scripts/setup.sh build develop
	$(DEVELOP)
	$(BUILD)

test:
	@scripts/setup.sh build studio browser develop readers engines
	$(DEVELOP)
	$(BUILD)
	$(CTEST)
	$(WEB) test >build/studio-tests.log 2>&1 & studio=$$!; $(PYTHON) -m pytest; readers=$$?; \
	  wait $$studio; studio=$$?; cat build/studio-tests.log; exit $$((readers | studio))

# The Windows program under Wine and the WebAssembly, each on its main job. `ports` tries all of
# every platform.
smoke: develop windows web
	@scripts/setup.sh browser readers wine
	$(PYTHON) -m pytest tests/ports -k 'windows and (main_job or paths or add_on)'
	$(WEB) test:smoke

ports: develop windows linux arm64 web
	@scripts/setup.sh browser readers wine arm firefox
	for preset in windows-x64 linux-x64 linux-arm64; do \
	  cmake --build build/$$preset --parallel $(JOBS) --target unit-tests || exit; done
	$(PYTHON) -m pytest tests/ports
	UNDERSTUDY_ADDON='dist/*-blender-*-linux-x64.zip' $(PYTHON) -m pytest tests/blender -k generated
	BACK_END=browser $(WEB) test
	xvfb-run --auto-servernum $(WEB) test:ports

quick: develop
	$(CTEST) --progress

# Fits the mapper's weights to generated rigs again, after a change to either.
fit: develop
	build/bin/understudy-fit src/rig/mapping/body_model.h

generate: all
	scripts/generate.py

# .ci/swept names a commit that has passed the linters and sanitisers. `changed` checks what differs
# from it, and `sweep` checks everything and moves it on.
SINCE ?= $(shell cat .ci/swept)
changed: develop
	@scripts/setup.sh studio lint
	JOBS=$(JOBS) scripts/lint.sh check --since $(SINCE)
	scripts/sanitize_changed.py $(SINCE)

sweep: lint sanitize
	git diff --quiet HEAD && git rev-parse HEAD >.ci/swept || echo "Commit first to move .ci/swept on."

# Reports get their line numbers from binutils, which spares installing all of LLVM's tools.
SYMBOLS := allow_addr2line=1:external_symbolizer_path=$(shell command -v addr2line)
sanitize fuzz: export ASAN_OPTIONS := $(SYMBOLS)
threads: export TSAN_OPTIONS := $(SYMBOLS)

sanitize:
	@scripts/setup.sh build develop sanitize
	cmake --preset sanitize --log-level=WARNING
	cmake --build build/sanitize --parallel $(JOBS) --target unit-tests
	$(CTEST) --test-dir build/sanitize --label-regex unit

THREADED := UNDERSTUDY_HOME=build/threads/empty-home build/threads/bin/understudy retarget --jobs 2 --force
threads:
	@scripts/setup.sh build develop sanitize
	cmake --preset threads --log-level=WARNING
	cmake --build build/threads --parallel $(JOBS) --target understudy-cli understudy-samples workflow_tests
	$(CTEST) --test-dir build/threads --tests-regex '^(TaskPool|Library)\.'
	build/threads/bin/understudy-samples build/threads/demo
	cd build/threads/demo && mkdir -p clips && for n in 1 2 3 4; do cp runner.glb clips/$$n.glb; done
	$(THREADED) build/threads/demo/clips --to build/threads/demo/gardener.glb --format fbx -o build/threads/demo/out/
	$(THREADED) build/threads/demo/runner.glb --to build/threads/demo/gardener.glb --speed 0.02 -o build/threads/demo/long.glb

# With TARGETS="gltf bvh", only those.
SECONDS ?= 600
fuzz:
	@scripts/setup.sh build sanitize
	cmake --preset fuzz --log-level=WARNING
	cmake --build build/fuzz --parallel $(JOBS) --target understudy-fuzz
	fuzz/run.sh $(SECONDS) $(TARGETS)

damage: all
	$(BUILD) --target understudy-samples
	$(PYTHON) fuzz/damage.py

# With FOLDERS="src/rig ...", clang-tidy takes only their units.
lint:
	@scripts/setup.sh build studio develop lint
	$(DEVELOP)
	JOBS=$(JOBS) scripts/lint.sh check $(FOLDERS)

format:
	@scripts/setup.sh studio lint
	scripts/lint.sh format

# With PARTS="command batch", only those.
bench: web
	@scripts/setup.sh build studio browser develop peers
	$(DEVELOP)
	$(BUILD) --target understudy-cli understudy-samples understudy-bench understudy-scaling \
	  understudy-stream-bench
	$(PYTHON) bench/goals.py $(PARTS)
