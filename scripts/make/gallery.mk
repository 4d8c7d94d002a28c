# make gallery  remake the pictures of docs/gallery.md; ONLY=trench for one
.PHONY: gallery
gallery:
	@CC='$(CC)' scripts/setup.sh build pictures test
	@$(MAKE) all
	@$(LUA) scripts/gallery_sandbox.lua > $(BUILD)/sandbox.rec && mv $(BUILD)/sandbox.rec docs/gallery/
	@scripts/gallery.sh $(BUILD)/emberbox $(ONLY)
