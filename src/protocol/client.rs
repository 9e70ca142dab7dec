//! The other end of UCCI and UCI: driving another engine as a GUI would.
