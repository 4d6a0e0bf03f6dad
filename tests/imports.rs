//! The shape of `src`: no files import each other in a circle, and a module imports only from the
//! groups of `mod` lines above its own in `src/lib.rs`.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A path such as `crate::time::Rate`. A module goes by its path from the crate's root.
type Names = Vec<String>;

#[derive(Default)]
struct Module {
    file: PathBuf,
    /// What each name that a `use` brings in stands for.
    uses: BTreeMap<String, Names>,
    /// Every path in it, and whether that is a re-export.
    paths: Vec<(Names, bool)>,
}

struct Crate(BTreeMap<Names, Module>);

impl Crate {
    fn open(root: &str) -> Self {
        let mut modules = Self(BTreeMap::new());
        modules.scan(&[], Path::new(root), read(Path::new(root)));
        modules
    }

    /// Notes the paths in `code`, and scans the modules that it declares.
    fn scan(&mut self, module: &[String], file: &Path, code: TokenStream) {
        self.0.entry(module.to_vec()).or_default().file = file.to_owned();
        let mut tokens = VecDeque::from_iter(code);
        let mut public = false;
        while let Some(token) = tokens.pop_front() {
            match &token {
                TokenTree::Group(group) if group.to_string().replace(' ', "") == "[cfg(test)]" => {
                    let ends_item = |token: TokenTree| is(&token, ";") || braces(&token).is_some();
                    while !tokens.pop_front().is_none_or(ends_item) {}
                }
                TokenTree::Group(group) => self.scan(module, file, group.stream()),
                TokenTree::Ident(word) if word == "pub" => {
                    // `pub(in path)` imports nothing.
                    tokens.pop_front_if(|next| matches!(next, TokenTree::Group(_)));
                    public = tokens.front().is_some_and(|next| is(next, "use"));
                }
                TokenTree::Ident(word) if word == "mod" => {
                    let name = tokens.pop_front().unwrap().to_string();
                    let child = [module, std::slice::from_ref(&name)].concat();
                    match braces(&tokens.pop_front().unwrap()) {
                        Some(inline) => self.scan(&child, file, inline),
                        None => {
                            let file = file_of(file, &name, module.is_empty());
                            self.scan(&child, &file, read(&file));
                        }
                    }
                }
                TokenTree::Ident(word) => {
                    let is_use = word == "use";
                    if !is_use {
                        tokens.push_front(token);
                    }
                    let here = self.0.get_mut(module).unwrap();
                    for (name, path) in take_paths(&mut tokens, Vec::new()) {
                        if is_use {
                            here.uses.insert(name, path.clone());
                        }
                        here.paths.push((path, public));
                    }
                    public = false;
                }
                _ => {}
            }
        }
    }

    /// The module that defines what `path` names in `module`. `None` outside the crate.
    fn resolve(&self, module: &[String], path: &[String]) -> Option<Names> {
        let mut at = module.to_vec();
        for (index, name) in path.iter().enumerate() {
            let child = [&at[..], std::slice::from_ref(name)].concat();
            let used = self.0[&at].uses.get(name).filter(|used| used[0] != *name);
            match (name.as_str(), used) {
                ("crate", _) => at.clear(),
                ("super", _) => drop(at.pop()),
                ("self", _) => {}
                (_, Some(used)) => return self.resolve(&at, &[used, &path[index + 1..]].concat()),
                // A name that stands alone is a variable, even if a module shares it.
                _ if path.len() > 1 && self.0.contains_key(&child) => at = child,
                _ => return (index > 0).then_some(at),
            }
        }
        Some(at)
    }

    /// Each module with each that it imports from. To re-export a child's item is not to import it.
    fn imports(&self) -> BTreeSet<(Names, Names)> {
        let mut imports = BTreeSet::new();
        for (from, module) in &self.0 {
            for (path, re_export) in &module.paths {
                if let Some(to) = self.resolve(from, path)
                    && !(*re_export && to.starts_with(from))
                    && self.0[&to].file != module.file
                {
                    imports.insert((from.clone(), to));
                }
            }
        }
        imports
    }

    fn file(&self, module: &Names) -> String {
        self.0[module].file.display().to_string()
    }
}

/// Takes one path or `use` tree, and returns each path in it with the name that it would bind.
fn take_paths(tokens: &mut VecDeque<TokenTree>, mut path: Names) -> Vec<(String, Names)> {
    loop {
        if let Some(list) = tokens.front().and_then(braces) {
            tokens.pop_front();
            let mut list = VecDeque::from_iter(list);
            let mut paths = Vec::new();
            while !list.is_empty() {
                paths.extend(take_paths(&mut list, path.clone()));
                list.pop_front();
            }
            return paths;
        }
        match tokens.pop_front_if(|next| matches!(next, TokenTree::Ident(_))) {
            Some(name) if is(&name, "self") && !path.is_empty() => {}
            Some(name) => path.push(name.to_string()),
            None => break,
        }
        if !tokens
            .iter()
            .take(2)
            .map(|next| is(next, ":"))
            .eq([true; 2])
        {
            break;
        }
        tokens.drain(..2);
    }
    let renamed = tokens.front().is_some_and(|next| is(next, "as"));
    let name = if renamed {
        tokens.get(1).map(TokenTree::to_string)
    } else {
        path.last().cloned()
    };
    Vec::from_iter(name.map(|name| (name, path)))
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

fn braces(token: &TokenTree) -> Option<TokenStream> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group.stream()),
        _ => None,
    }
}

/// As tokens, so that comments and strings hold no paths.
fn read(file: &Path) -> TokenStream {
    fs::read_to_string(file).unwrap().parse().unwrap()
}

/// Where `mod name;` in the file `parent` leads.
fn file_of(parent: &Path, name: &str, parent_is_root: bool) -> PathBuf {
    let stem = if parent_is_root || parent.ends_with("mod.rs") {
        parent.with_file_name(name)
    } else {
        parent.with_extension("").join(name)
    };
    let flat = stem.with_extension("rs");
    if flat.exists() {
        flat
    } else {
        stem.join("mod.rs")
    }
}

/// The shortest circle in which `start` is the first file by name, so that each is found once.
fn circle_from(start: &str, imports: &BTreeSet<(String, String)>) -> Option<String> {
    let mut seen = BTreeSet::new();
    let mut trails = VecDeque::from([(start, start.to_owned())]);
    while let Some((end, trail)) = trails.pop_front() {
        for (_, to) in imports.iter().filter(|(from, _)| from == end) {
            let trail = format!("{trail} -> {to}");
            if to == start {
                return Some(trail);
            }
            if to.as_str() > start && seen.insert(to) {
                trails.push_back((to, trail));
            }
        }
    }
    None
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut imports = BTreeSet::new();
    for root in ["src/lib.rs", "src/bin/tickframe/main.rs"] {
        let modules = Crate::open(root);
        let found = modules.imports();
        assert!(!found.is_empty(), "{root} was not understood");
        imports.extend(
            found
                .iter()
                .map(|(from, to)| (modules.file(from), modules.file(to))),
        );
    }
    let files = BTreeSet::from_iter(imports.iter().map(|(from, _)| from));
    let circles = Vec::from_iter(files.iter().filter_map(|file| circle_from(file, &imports)));
    assert!(circles.is_empty(), "circles:\n{}", circles.join("\n"));
}

#[test]
fn a_module_imports_only_from_the_groups_above_it() {
    let root = fs::read_to_string("src/lib.rs").unwrap();
    let lines = Vec::from_iter(root.lines());
    let group_of = |module: &Names| {
        let declaration = format!("mod {};", module.first()?);
        let mut groups = lines.split(|line| line.is_empty());
        groups.position(|group| group.iter().any(|line| line.ends_with(&declaration)))
    };
    let modules = Crate::open("src/lib.rs");
    let mut upward = Vec::new();
    for (from, to) in modules.imports() {
        // What `lib.rs` holds itself, such as the prelude, comes after every group.
        let [importer, imported] = [&from, &to].map(|side| group_of(side).unwrap_or(usize::MAX));
        if from.first() != to.first() && imported >= importer {
            upward.push(format!("{} -> {}", modules.file(&from), modules.file(&to)));
        }
    }
    assert!(
        upward.is_empty(),
        "not from a group above:\n{}",
        upward.join("\n")
    );
}
