# What `emberbox new` writes is compiled into the command, so that it works from anywhere.
KIT_FOLDERS = scripts/template scripts/stubs scripts/schemas
$(BUILD)/embedded/kit.c: $(call files,$(KIT_FOLDERS),*.lua) $(call files,$(KIT_FOLDERS),*.json) \
		$(shell find $(KIT_FOLDERS) -type d) scripts/embed.sh
	$(call embed,scripts)
$(BUILD)/emberbox: $(BUILD)/embedded/kit.o
