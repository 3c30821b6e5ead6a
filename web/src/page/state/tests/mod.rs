//! The reducer with the real engine, in a stand-in for the browser.

mod browser;
mod orders;
mod programs;
mod random;
