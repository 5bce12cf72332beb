PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PORT ?= 8000

.PHONY: demo test lint

demo: $(VENV)/.product
	$(BIN)/aril demo --port $(PORT)

test: $(VENV)/.test
	$(BIN)/pytest -n auto --maxprocesses 4 $(ARGS)

lint: export ARIL_HOME := $(CURDIR)/.aril/lint
lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Aril needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.test: EXTRAS := [test]
$(VENV)/.lint: EXTRAS := [test,lint]
$(VENV)/.product $(VENV)/.test $(VENV)/.lint: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into $(VENV). The first time takes a minute or two."
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".$(EXTRAS)"
	@touch $@
