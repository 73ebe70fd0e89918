PYTHON ?= python$(file <.python-version)
# COMET needs NumPy 1, which has no build for a later Python than 3.12.
COMET_PYTHON ?= python3.11
export PATH := $(CURDIR)/.venv/bin:$(PATH)
READY := .venv/.installed
# Threads that spin while they wait would take the CPU from the other worker's.
SIDE_BY_SIDE := OMP_WAIT_POLICY=PASSIVE .venv/bin/pytest --numprocesses 2 --dist loadgroup

.PHONY: run install test test-slow test-slurm lint bench bench-scale

run: $(READY)
	.venv/bin/snakemake --cores 8 all

install: $(READY)

test: $(READY)
	$(SIDE_BY_SIDE)

test-slow: $(READY)
	$(SIDE_BY_SIDE) -m slow

# Needs root and Debian's Slurm. The cluster lives in namespaces of its own, and ends with the test.
test-slurm: $(READY)
	tests/slurm/in_cluster.sh .venv/bin/pytest -m slurm

lint: $(READY)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/snakefmt --check Snakefile rules
	.venv/bin/snakemake --lint

bench: $(READY) .venv-comet/.installed .venv-openvino/.installed
	.venv/bin/python -m benchmarks.speed $(if $(MIRROR),--mirror "$(MIRROR)")

bench-scale: $(READY)
	.venv/bin/python -m benchmarks.scale
	.venv/bin/python -m benchmarks.commands $(if $(MIRROR),--mirror "$(MIRROR)")

$(READY): envs/requirements.txt pyproject.toml
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet -r envs/requirements.txt
	.venv/bin/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

.venv-comet/.installed: envs/comet.txt
	$(COMET_PYTHON) -m venv .venv-comet
	.venv-comet/bin/pip install --quiet -r envs/comet.txt
	touch $@

# OpenVINO and NNCF send no telemetry without the package that does it.
.venv-openvino/.installed: envs/openvino.txt pyproject.toml
	$(PYTHON) -m venv .venv-openvino
	.venv-openvino/bin/pip install --quiet -r envs/openvino.txt --editable .
	.venv-openvino/bin/pip uninstall --quiet --yes openvino-telemetry
	touch $@
