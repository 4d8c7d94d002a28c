# make determinism  every bundled scene against its pinned fingerprint, in each build and each way of running
# make pins         pin them anew, after a deliberate change to the physics or to a scene

PINNED_BUILDS = gcc-O2 clang-O2 gcc-O0 clang-O0
# tests/pins/pins.lua defines these. "all" is the five before it at once.
PIN_WAYS_gcc-O2 = plain scalar threads nofma drawn resumed
PIN_WAYS_clang-O2 = plain all
.PHONY: determinism pins check-pins

determinism:
	@scripts/setup.sh build pictures test compilers
	@$(MAKE) --output-sync $(addprefix determinism-,$(PINNED_BUILDS))

determinism-%:
	@$(MAKE) check-pins BUILD=$(BUILD)/$* CC=$(firstword $(subst -, ,$*)) CFLAGS=-$(lastword $(subst -, ,$*)) \
		WAYS='$(or $(PIN_WAYS_$*),plain)'

check-pins:
	@$(MAKE) $(BUILD)/emberbox > /dev/null
	@$(LUA) tests/pins/pins.lua $(WAYS)

pins:
	@CC='$(CC)' scripts/setup.sh build test
	@$(MAKE) $(BUILD)/emberbox
	@$(LUA) tests/pins/pins.lua repin
