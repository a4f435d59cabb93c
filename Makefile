PYTHON ?= python3
BIN := .venv/bin
# The slow tests stand together, so a worker that is done takes over some of another's.
PYTEST := $(BIN)/pytest -q -n auto --dist worksteal

PEERS := .venv/peers
PEER_LIBRARIES := .venv/peer-libraries-installed
COMPILED := .venv/compiled

.PHONY: demo test lint fresh mutate peers bench test-compiled bench-compiled $(COMPILED)

demo: .venv/installed
	$(BIN)/streamspec generate
	$(BIN)/streamspec parse docs/samples/reply.txt

# The generated tests run apart, with those of the helpers that generated code shares, so that no
# other test helps them to take every branch.
test: .venv/installed
	$(MAKE) -j2 lint fresh
	$(PYTEST) tests/generated tests/support --cov
	$(PYTEST) --ignore tests/generated --ignore tests/support

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

fresh: .venv/installed
	$(BIN)/streamspec generate --check

# The large scanners are left out: each mutant that their examples miss takes seconds.
mutate: .venv/installed
	$(BIN)/streamspec mutate --table --at-least 100 $$(grep -rlE '^(machine|scanner):' spec \
		--exclude-dir=families --exclude=dsml.yaml)

# With these, `make test` also runs the plug-ins in vLLM's and SGLang's classes.
peers: $(PEERS)

bench: $(PEERS) $(PEER_LIBRARIES)
	PYTHONPATH=$(PEERS) $(BIN)/python -m tests.benchmark $(PARTS)

# `-p` imports the compiled machines before any test can put generated/ first on the path.
test-compiled: $(COMPILED)
	PYTHONPATH=$(CURDIR)/$(COMPILED) $(PYTEST) -p streamspec_machines

bench-compiled: $(COMPILED) $(PEERS) $(PEER_LIBRARIES)
	PYTHONPATH=$(COMPILED):$(PEERS) $(BIN)/python -m tests.benchmark unseen formats $(PARTS)

$(COMPILED): .venv/installed
	HATCH_BUILD_HOOK_ENABLE_CUSTOM=1 $(BIN)/pip install --quiet --no-deps --upgrade --target $@ .

# Only the servers' parser modules are loaded, so they come without torch and the rest.
$(PEERS): | .venv/installed
	$(BIN)/pip install --quiet --only-binary :all: --no-deps --no-compile --target $@ \
		deepseek-recipe==0.2.0 vllm==0.35.0 sglang==1.0.1 xgrammar==0.2.9 numpy regex

# What the servers' own parsers import. Only the benchmark runs those.
$(PEER_LIBRARIES): | .venv/installed
	$(BIN)/pip install --quiet --only-binary :all: \
		partial-json-parser ijson orjson meteorjson json-repair mistral-common openai-harmony
	touch $@

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
