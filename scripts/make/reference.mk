# make reference  write docs/api and scripts/schemas from scripts/stubs and the C's field descriptors
.PHONY: reference

INCLUDES_scripts = -Icore -Icore/include
C_FILES += scripts/reference/matter_fields.c
tidy: $(BUILD)/obj/scripts/reference/matter_fields.tidy
-include $(BUILD)/obj/scripts/reference/matter_fields.d

$(BUILD)/matter-fields: $(BUILD)/obj/scripts/reference/matter_fields.o $(BUILD)/libemberbox.a
	@$(LINK) $^ $(CORE_LIBS) -o $@

reference:
	@CC='$(CC)' scripts/setup.sh build test
	@$(MAKE) $(BUILD)/matter-fields
	@LUA_PATH='scripts/?.lua' lua5.4 scripts/reference/write.lua $(BUILD)/matter-fields .

# For tests/support/descriptors.lua: each file's path, its own text with the macros expanded, and a form feed.
DESCRIBING := $(shell grep -rlE --include='*.c' '(eb_field|eb_command|eb_event_type) \w+(\[\w*\])? =' core lua_bindings/modules)
$(BUILD)/obj/%.expanded: %.c $(BUILD)/obj/%.o
	@$(CC) $(LANGUAGE) $(call includes,$<) -E $< -o $@.all
	@awk 'BEGIN { print "$<" } /^# [0-9]/ { own = $$3 == "\"$<\""; next } own; END { printf "\f" }' $@.all > $@
	@rm $@.all
$(BUILD)/descriptors.txt: $(patsubst %.c,$(BUILD)/obj/%.expanded,$(sort $(DESCRIBING)))
	@cat $^ > $@

tests-built lua-tests: $(BUILD)/matter-fields $(BUILD)/descriptors.txt
