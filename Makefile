PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test lint bench models constraints

# The Telegram bot if there is a token, and otherwise the terminal chat.
run: $(VENV)/installed
	@$(BIN)/maltu $(if $(TELEGRAM_BOT_TOKEN),serve,chat)

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest --quiet --numprocesses 2

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/installed-dev
	$(INSTALL) --editable '.[bench]'
	$(BIN)/python -m benchmarks $(ONLY)

# The shipped weights. DATA is the folder of public sets, and ONLY names the models to make.
models: $(VENV)/installed
	@$(INSTALL) --editable '.[models]'
	$(BIN)/python -m maltu.cli.shipped_models $(ONLY) $(if $(DATA),--data "$(DATA)")

# Pins the newest versions that pyproject.toml allows.
constraints: $(VENV)/installed
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --upgrade \
		--no-header --no-annotate --quiet --output-file constraints.txt

$(VENV)/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Maltu needs Python 3.11 or newer; name one with PYTHON=" if sys.version_info < (3, 11) else 0)'
	@echo "Installing into $(VENV); the first time takes a minute or two." >&2
	@$(PYTHON) -m venv $(VENV)
	@$(INSTALL) --editable .
	@touch $@

$(VENV)/installed-dev: $(VENV)/installed
	@$(INSTALL) --editable '.[dev,postgres]'
	@touch $@

# Chats with real llama.cpp and Ollama servers on loopback. The first run downloads a 270 MB model.
LLAMA_SERVER ?= $(VENV)/llama/bin/llama-server
OLLAMA ?= $(VENV)/ollama/bin/ollama
.PHONY: llm-check
llm-check: $(VENV)/installed $(LLAMA_SERVER) $(OLLAMA)
	@$(INSTALL) --editable '.[llm-check]'
	$(BIN)/python -m benchmarks.llm $(LLAMA_SERVER) $(OLLAMA) $(VENV)/smollm2.gguf

$(VENV)/llama/bin/llama-server: | $(VENV)/installed
	micromamba create --yes --quiet --prefix $(abspath $(VENV))/llama --channel conda-forge 'llama.cpp=*=cpu*'

$(VENV)/ollama/bin/ollama: | $(VENV)/installed
	micromamba create --yes --quiet --prefix $(abspath $(VENV))/ollama --channel conda-forge 'ollama=*=cpu*'
