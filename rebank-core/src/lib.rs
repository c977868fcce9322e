//! The dialect driver and the three modes that the rebank filters share.
