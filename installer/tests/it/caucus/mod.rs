//! Tests of caucus.
