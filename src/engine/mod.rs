//! The one interface that every protocol translates onto.
