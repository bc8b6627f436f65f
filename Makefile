# Every target sets up its own virtual environment; only Python 3.11+ and make are needed.
PYTHON ?= python3
BIN := .venv/bin
LOWEST_INSTALL := .venv-lowest/bin/uv pip install --quiet --native-tls --python .venv-lowest

.PHONY: demo pictures test test-lowest test-wheel test-arm wheels lint bench clean

demo: .venv/.base
	$(BIN)/tilewright solve pentominoes-6x10
	$(BIN)/tilewright count pentominoes-6x10 --up-to symmetry
	$(BIN)/tilewright wordsearch --words "otter,red fox,badger,heron,newt" --seed 1
	$(BIN)/tilewright label "##../..##"
	$(BIN)/tilewright edges XXX/XXX/---

# The pictures of the manual are the product's own.
pictures: .venv/.base
	$(BIN)/tilewright shapes hinged 4 -o docs/images/hinged-tetrominoes.svg
	$(BIN)/tilewright solve hinged -o docs/images/hinged.png
	$(BIN)/tilewright solve hexiamonds -o docs/images/hexiamonds.png
	$(BIN)/tilewright solve soma -o docs/images/soma.png
	$(BIN)/tilewright solve pyramid -o docs/images/pyramid.png
	$(BIN)/tilewright export soma -o docs/images/soma-unsolved.png
	$(BIN)/tilewright challenges pentominoes-6x10 --copies 1 --seed 1 -o docs/images/challenge.png
	printf 'pieces = "dominoes"\ncount = "any"\nboard = ".#######%s/#######."' $$(printf '/########%.0s' 1 2 3 4 5 6) \
		| $(BIN)/tilewright why - -o docs/images/why.png; test $$? = 1
	$(BIN)/python tests/support/roads.py docs/images/roads.png
	for show in marks floor; do $(BIN)/tilewright edges docs/images/roads.png --tile-size 16 --margin 1 --spacing 1 \
		--color c9a063 --tolerance 16 --seed 2 --show $$show -o docs/images/roads-$$show.png || exit; done
	mkdir -p build/pictures
	$(BIN)/python tests/support/maps.py build/pictures
	QT_QPA_PLATFORM=offscreen tmxrasterizer build/pictures/island.tmx docs/images/map-half.png
	$(BIN)/tilewright fill build/pictures/island.tmx --seed 1 -o docs/images/map-filled.png
	$(BIN)/tilewright fill build/pictures/stuck.tmx -o docs/images/map-conflict.png; test $$? = 1
	$(BIN)/tilewright seams build/pictures/finished.tmx -o docs/images/map-seams.png; test $$? = 1
	$(BIN)/tilewright missing build/pictures/coast.tsx -o docs/images/map-missing.png; test $$? = 1
	for patch in 4:small-patches 8:patches; do $(BIN)/tilewright fill build/pictures/coast.tsx --size 24x24 --share Water=0.6 \
		--share Stone=0 --patch $${patch%:*} --wrap --seed 2 -o docs/images/map-$${patch#*:}.png || exit; done
	cd build/pictures && for page in tutorial adding-a-puzzle; do \
		sed -n '/^```python/,/^```/{/^```/!p;}' ../../docs/$$page.md | ../../$(BIN)/python || exit; done
	cp build/pictures/courtyard.png build/pictures/stars.png docs/images
	rm -r build/pictures

test: .venv/.dev
	$(BIN)/pytest $(ARGS)

# The tests, with every direct dependency at the lowest version that pyproject.toml allows.
test-lowest: .venv-lowest/.dev
	.venv-lowest/bin/pytest $(ARGS)

# A wheel for each platform, in dist/. Any machine builds them all.
PLATFORMS ?= linux-x86_64 linux-arm64 darwin-x86_64 darwin-arm64 win32-x86_64
wheels: .venv/.base
	for platform in $(PLATFORMS); do \
		TILEWRIGHT_PLATFORM=$$platform $(BIN)/pip wheel --quiet --no-deps --no-cache-dir --wheel-dir dist . || exit; done

test-wheel: .venv/.base
	rm -rf build/wheel
	$(BIN)/pip wheel --quiet --no-deps --no-cache-dir --wheel-dir build/wheel .
	.ci/try-installed $(PYTHON) $(CURDIR)/build/wheel/*.whl

test-arm: .venv/.base
	$(if $(ARM_PYTHON),,$(error set ARM_PYTHON to a command that runs a Python for Arm))
	$(MAKE) wheels PLATFORMS=linux-arm64
	rm -rf build/arm
	$(BIN)/pip install --quiet --target build/arm --only-binary :all: \
		--platform manylinux2014_aarch64 --platform manylinux_2_28_aarch64 \
		--python-version $$($(ARM_PYTHON) -c 'import platform; print(platform.python_version())') \
		dist/*_aarch64.whl hypothesis pytest pytest-timeout
	PYTHONPATH=build/arm $(ARM_PYTHON) -m pytest @tests/kernels/every-kernel.txt $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# For example: make bench ARGS="--program ~/ssxcc my-instances/"
bench: .venv/.bench
	$(BIN)/python -m bench $(ARGS)

clean:
	rm -rf .venv .venv-lowest build dist src/tilewright/_kernels/.built

.venv/.base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev .venv/.bench: .venv/.%: .venv/.base
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@

# The tools of the tests have no floors, so they come second, and may not move what is there.
.venv-lowest/.dev: pyproject.toml
	$(PYTHON) -m venv --clear .venv-lowest
	.venv-lowest/bin/pip install --quiet uv
	$(LOWEST_INSTALL) --resolution lowest-direct --editable ".[cluster,web]"
	$(LOWEST_INSTALL) --editable ".[dev]"
	touch $@
