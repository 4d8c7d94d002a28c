# make gallery  remake the pictures of docs/gallery.md; ONLY=trench for one
.PHONY: gallery
gallery:
	@CC='$(CC)' scripts/setup.sh build pictures test
	@$(MAKE) all
	@scripts/gallery.sh $(BUILD)/emberbox $(ONLY)
