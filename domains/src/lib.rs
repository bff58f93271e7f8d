//! The knowledge files, embedded so that the installer is self-contained.

include!(concat!(env!("OUT_DIR"), "/files.rs"));
