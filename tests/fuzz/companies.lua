-- The systems of the smaller worlds that calls.lua starts from. They are quicker than one with all six.
return {
  { "chemistry" }, { "fluids" }, { "sand" }, { "terrain" }, { "bodies" }, { "terrain", "bodies", "explosions" },
  { "fluids", "terrain", "bodies", "explosions" },
}
