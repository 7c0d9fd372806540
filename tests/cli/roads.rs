//! Hub tables, zones and second costs.
