//! Game trees and their files.
