PYTHON ?= python3
CORES ?= all
BIN = .venv/bin
SLURM_ENV ?= .venv/slurm
SITE = import sysconfig; print(sysconfig.get_path("purelib"))

.PHONY: run test test-slurm lint setup pin clean

run: setup
	$(BIN)/python -m snakemake --cores $(CORES) $(ARGS)

test: setup
	$(BIN)/python -m pytest -n auto --dist loadfile $(ARGS)

# Needs root and SLURM's programs. The wheel and the executor go into an environment of their own,
# which borrows the rest from .venv: with the executor, Snakemake looks for SLURM at every start.
test-slurm: setup
	$(BIN)/python -m venv --clear $(SLURM_ENV)
	$(BIN)/python -c '$(SITE)' > "$$($(SLURM_ENV)/bin/python -c '$(SITE)')/borrowed.pth"
	$(SLURM_ENV)/bin/python -m pip install --quiet --constraint constraints.txt '.[slurm]'
	.ci/with-slurm $(SLURM_ENV)/bin/python -m pytest tests/test_slurm.py $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("satscope needs Python 3.11 or later: make PYTHON=..." if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# Record the versions now in .venv as the ones that set-up installs. The executor's stay.
pin:
	{ $(BIN)/python -m pip list --format freeze --exclude-editable --exclude pip --exclude setuptools; \
	  grep executor-plugin-slurm constraints.txt; } | sort --ignore-case --unique -t= -k1,1 -o constraints.txt

# Forget the compiled kernels.
clean:
	find src -name __pycache__ -prune -exec rm -r {} +
