//! What a stored step of a compiler's log has besides its changes.

use crate::document::is_default;
use crate::ir::{Pool, Symbol};
use crate::trace::{Dump, Listing, ListingKind, Unit};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct FrozenDump {
    #[serde(with = "FrozenUnit")]
    unit: Unit,
    #[serde(default, skip_serializing_if = "is_default")]
    functions: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    complete: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    whole_functions: bool,
}

/// The format's names for a [`Unit`].
#[derive(Serialize, Deserialize)]
#[serde(remote = "Unit", rename_all = "snake_case")]
enum FrozenUnit {
    Module,
    Component,
    Function,
    Loop,
    Machine,
}

impl FrozenDump {
    pub fn of(dump: &Dump, pool: &Pool) -> FrozenDump {
        let functions = dump.functions.iter().map(|&name| pool[name].to_owned()).collect();
        FrozenDump {
            unit: dump.unit,
            functions,
            complete: dump.is_complete,
            whole_functions: dump.has_whole_functions,
        }
    }

    pub fn thaw(&self, pool: &mut Pool) -> Dump {
        let functions = self.functions.iter().map(|name| pool.symbol(name)).collect();
        Dump {
            unit: self.unit,
            functions,
            is_complete: self.complete,
            has_whole_functions: self.whole_functions,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct FrozenListing {
    function: String,
    kind: FrozenListingKind,
    text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum FrozenListingKind {
    Fragment,
    Machine,
    Unreadable { message: String, invalid: bool },
}

impl FrozenListing {
    pub fn of(function: &str, listing: &Listing) -> FrozenListing {
        let kind = match listing.kind.clone() {
            ListingKind::Fragment => FrozenListingKind::Fragment,
            ListingKind::Machine => FrozenListingKind::Machine,
            ListingKind::Unreadable { message, is_invalid } => {
                FrozenListingKind::Unreadable { message, invalid: is_invalid }
            }
        };
        FrozenListing { function: function.to_owned(), kind, text: listing.text.to_string() }
    }

    pub fn thaw(&self, pool: &mut Pool) -> (Symbol, Listing) {
        let kind = match self.kind.clone() {
            FrozenListingKind::Fragment => ListingKind::Fragment,
            FrozenListingKind::Machine => ListingKind::Machine,
            FrozenListingKind::Unreadable { message, invalid } => {
                ListingKind::Unreadable { message, is_invalid: invalid }
            }
        };
        (pool.symbol(&self.function), Listing { kind, text: self.text.as_str().into() })
    }
}
