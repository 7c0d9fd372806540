//! What networkx writes in a line beside plain cells: tuples, and a dictionary of attributes.

use std::borrow::Cow;

use super::fields::{self, Separator};

/// Takes the dictionary off the end of `line`.
pub(crate) fn split_dictionary(line: &[u8]) -> (&[u8], Option<&[u8]>) {
    let whole = fields::trim(line);
    let opens = |part: &[u8]| {
        matches!(part, [b' ' | b'\t' | b',' | b';' | b'|', b'{', b'}' | b'\'' | b'"'])
    };
    match whole.ends_with(b"}").then(|| whole.windows(3).position(opens)).flatten() {
        Some(at) => (&whole[..at], Some(&whole[at + 1..])),
        None => (line, None),
    }
}

/// The dictionary's own keys, each with its value. Those of any inside it do not count.
#[cfg(feature = "import")]
pub(crate) fn attributes(dictionary: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let inside = dictionary.get(1..dictionary.len().saturating_sub(1)).unwrap_or_default();
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    let ends_item = move |&byte: &u8| {
        match (quote, byte) {
            (Some(open), _) if byte == open && !is_escaped => quote = None,
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'{' | b'[' | b'(') => depth += 1,
            (None, b'}' | b']' | b')') => depth -= 1,
            _ => {}
        }
        is_escaped = !is_escaped && byte == b'\\';
        byte == b',' && quote.is_none() && depth == 0
    };
    inside.split(ends_item).filter_map(|item| {
        let (&quote, rest) = item.trim_ascii().split_first()?;
        let (key, rest) = rest.split_at(memchr::memchr(quote, rest)?);
        let value = rest[1..].trim_ascii().strip_prefix(b":")?.trim_ascii();
        // NumPy's numbers print as `np.float64(1.0)`.
        let value = match (value, memchr::memchr(b'(', value)) {
            ([b'n', b'p', b'.', .., b')'], Some(open)) => &value[open + 1..value.len() - 1],
            _ => value,
        };
        Some((key, if let [b'\'' | b'"', text @ .., _] = value { text } else { value }))
    })
}

/// `line` with quotes round each field that is a tuple, such as `(0, 1)`.
pub(crate) fn with_quoted_tuples(line: &[u8], separator: Option<Separator>) -> Cow<'_, [u8]> {
    let separators: &[u8] = match separator {
        _ if !line.contains(&b'(') => return line.into(),
        None => b" \t,;|",
        Some(Separator::Blanks) => b" \t",
        Some(Separator::Byte(b',')) => b",",
        Some(_) => return line.into(),
    };
    let (mut out, mut copied, mut passed) = (Vec::new(), 0, 0);
    // A comma may have a space after it.
    let is_padding = |byte: &&u8| **byte == b' ' && !separators.contains(byte);
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|byte| separators.contains(byte));
    for at in fields::outside_quotes(line).filter(|&at| line[at] == b'(') {
        if at < passed || !is_edge(line[..at].iter().rfind(|byte| !is_padding(byte))) {
            continue;
        }
        let Some(group) = bracketed(&line[at..]) else { break };
        passed = at + group.len();
        let is_tuple = group.contains(&b',') && group.iter().any(u8::is_ascii_alphanumeric);
        if is_tuple && is_edge(line[passed..].iter().find(|byte| !is_padding(byte))) {
            let pieces: Vec<_> = group.split(|&byte| byte == b'"').collect();
            out.extend([&line[copied..at], &pieces.join(&b"\"\""[..]), b""].join(&b'"'));
            copied = passed;
        }
    }
    [&out, &line[copied..]].concat().into()
}

/// `text` up to the bracket that closes its first one, unless a tab comes first.
fn bracketed(text: &[u8]) -> Option<&[u8]> {
    let mut depth = 0;
    let end = text.iter().take_while(|&&byte| byte != b'\t').position(|&byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    })?;
    Some(&text[..=end])
}
