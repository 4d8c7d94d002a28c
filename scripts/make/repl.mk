# Only the command links libedit.
$(BUILD)/emberbox: MODULE_LIBS += $(call package,--libs libedit)
