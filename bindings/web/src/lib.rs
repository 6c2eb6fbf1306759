//! hullcast in a browser.
