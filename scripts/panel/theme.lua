-- The panel's colours and measures, in pixels.
return {
  back = "#14161B",
  well = "#0B0C10",
  control = "#2B2F39",
  lit = "#414756",
  ink = "#ECEEF2",
  dim = "#9AA1B0",
  accent = "#FF9A3C",
  warning = "#FFD166",
  fault = "#E5484D",
  lines = { "#FF9A3C", "#5EC8F2", "#8BD875", "#F27EB2", "#FFE066", "#B49CFF", "#5FE0C3", "#D9DCE3" },
  text = 14,
  small = 12,
  title = 18,
  pad = 10,
  width = 244,
  timeline = 30,
}
