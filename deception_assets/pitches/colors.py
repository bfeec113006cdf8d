"""Each pitch type's colour, on every page. A pitch's code always goes with its colour."""

# From Okabe and Ito's and Tol's colour-blind-safe sets.
COLORS = {
    "FF": "#c9490b", "SI": "#e69f00", "FT": "#e69f00", "FC": "#6b3d22", "SL": "#0072b2",
    "ST": "#56b4e9", "SV": "#882255", "CU": "#332288", "KC": "#6a55c2", "CS": "#a99be0",
    "CH": "#009e73", "FS": "#cc79a7", "FO": "#aa4499", "KN": "#333b47", "OTHER": "#667080",
}  # fmt: skip
PALE = ("SI", "FT", "ST", "CS", "CH", "FS")  # which take dark text
