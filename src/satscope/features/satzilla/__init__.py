"""The features of SATzilla (Xu, Hutter, Hoos and Leyton-Brown), under its column names."""
