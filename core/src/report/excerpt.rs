//! One function with just what it needs of its module, for a link short enough to share.

use super::{Request, Session};

impl Session {
    /// A module that holds the function on view, as it was before the passes. Callees are only
    /// declared, unless a pass looked into them. Debug information is left out.
    pub fn excerpt(&mut self, request: &Request) -> Result<String, String> {
        let position = self.position_on_view(request)?;
        let consulted: Vec<_> = self.outcome(position).consulted().cloned().collect();
        let document = self.document();
        let others = consulted.iter().filter_map(|name| document.position(name.as_str()));
        Ok(document.excerpt(others.chain([position])))
    }
}
