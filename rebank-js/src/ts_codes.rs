//! How grave each of TypeScript's diagnostic codes is. A code's range does not tell: TS17008 is a syntax error, and
//! TS1192 is not.

use common::Severity;

/// `FATAL_SYNTAX` for the errors that make tsc stop before it checks types, `FATAL_TOOL` for those about its options.
pub fn severity(code: u32) -> Severity {
    if SYNTAX.binary_search(&code).is_ok() {
        Severity::FatalSyntax
    } else if is_about_options(code) {
        Severity::FatalTool
    } else {
        Severity::Error
    }
}

/// What the scanner and parser of TypeScript 5.9 report, and its pass over JavaScript files for TypeScript's syntax.
/// Left out are the errors that hide no others: the checker's grammar errors (TS1117, TS1308), those in regular
/// expressions and JSDoc, and those that the checker gives for well-formed code too (TS2427).
const SYNTAX: &[u32] = &[
    1002, 1003, 1005, 1007, 1010, 1011, 1012, 1034, 1068, 1084, 1109, 1110, 1121, 1124, 1125, 1126, 1127, 1128, 1129,
    1130, 1131, 1132, 1134, 1135, 1136, 1137, 1138, 1139, 1140, 1142, 1144, 1145, 1146, 1160, 1161, 1177, 1178, 1179,
    1180, 1181, 1185, 1198, 1199, 1209, 1260, 1327, 1328, 1351, 1352, 1353, 1357, 1359, 1381, 1382, 1385, 1386, 1387,
    1388, 1389, 1390, 1433, 1434, 1435, 1436, 1437, 1438, 1439, 1440, 1441, 1442, 1443, 1472, 1477, 1478, 1486, 1487,
    1488, 1489, 1490, 2458, 2657, 2754, 2809, 2819, 6188, 6189, 8002, 8003, 8004, 8005, 8006, 8008, 8009, 8010, 8011,
    8012, 8013, 8016, 8017, 8037, 8038, 17002, 17006, 17007, 17008, 17014, 17015, 17021, 18009, 18016, 18026, 18029,
    18030,
];

fn is_about_options(code: u32) -> bool {
    match code {
        // The checker's own, though numbered among the options' errors.
        5061 | 5075 | 5076 | 5082 | 5084..=5088 | 5097 => false,
        5001..=5112 | 6044..=6046 | 6064 | 6082 | 6114 | 6202 | 6230 | 6258 | 6266 | 6304 | 6306 | 6310 => true,
        6369 | 6370 | 6377 | 6379 | 17010 | 17018 | 18000 | 18002 | 18003 | 18035 | 18051 => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_does_not_decide() {
        assert!(SYNTAX.is_sorted());
        assert_eq!([1005, 2657, 17008].map(severity), [Severity::FatalSyntax; 3]);
        assert_eq!([1192, 1308, 1360, 2322, 5097].map(severity), [Severity::Error; 5]);
        assert_eq!([5023, 6046, 18003].map(severity), [Severity::FatalTool; 3]);
    }
}
