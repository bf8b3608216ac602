//! The shell text of the pre-commit hook.

const END: &str = "# greenproof: end";
/// In git's own folder, so that a hook that is committed holds no path of one machine.
pub const LAUNCHER: &str = "greenproof-launcher";
const SHELLS: [&str; 6] = ["sh", "bash", "dash", "ash", "ksh", "zsh"];

/// The lines that check one project. They leave the variables and options of the script around them alone.
pub struct Block {
    begin: String,
    text: String,
}

impl Block {
    /// `project` is its folder in the working tree, where git starts a hook.
    pub fn new(project: &str) -> Self {
        let folder = folder(project);
        let begin = format!("# greenproof: begin {folder:?}");
        let text = format!(
            r#"{begin}
(
  project={}
  [ -d "$project" ] || exit 0
  for program in "$project/node_modules/.bin/greenproof" ./node_modules/.bin/greenproof \
    "$(command -v greenproof)" "$(git rev-parse --git-common-dir)/{LAUNCHER}"; do
    [ -x "$program" ] || continue
    code=0
    "$program" check "$project" --staged || code=$?
    case $code in
      0) exit 0 ;;
      3) echo "greenproof: inconclusive, which does not block a commit." >&2 && exit 0 ;;
      127) continue ;;
      *) echo "greenproof: commit blocked. To skip the check once: git commit --no-verify" >&2 && exit 1 ;;
    esac
  done
  echo "greenproof: not found, so this commit was not checked. Install it and run 'greenproof init'," >&2
  echo "or skip the check once: git commit --no-verify" >&2
  exit 1
) || exit 1
{END}
"#,
            quoted(&folder)
        );
        Self { begin, text }
    }

    /// A script of its own. `kept` names a hook in the same folder to run next.
    pub fn script(&self, kept: Option<&str>) -> String {
        let next = kept
            .map(|name| format!("kept=\"$(dirname \"$0\")/{name}\"\n[ ! -x \"$kept\" ] || exec \"$kept\" \"$@\"\n"));
        format!("#!/bin/sh\n{}{}", self.text, next.unwrap_or_default())
    }

    /// `script` with the block, which goes first because the rest may `exit`. `None` if an earlier copy has no end.
    pub fn added_to(&self, script: &str) -> Option<String> {
        let lines: Vec<&str> = script.split_inclusive('\n').collect();
        let (start, end) = match lines.iter().position(|line| line.trim_end() == self.begin) {
            Some(start) => {
                let length = lines[start + 1..].iter().position(|line| line.starts_with("# greenproof: "))?;
                (lines[start + 1 + length].trim_end() == END).then_some((start, start + length + 2))?
            }
            None => {
                // husky 5 to 8 run the script a second time from this line.
                let husky = lines.iter().position(|line| line.starts_with(". ") && line.contains("/_/husky.sh"));
                let start = husky.map_or(usize::from(script.starts_with("#!")), |line| line + 1);
                (start, start)
            }
        };
        if lines[start..end].concat().lines().eq(self.text.lines()) {
            return Some(script.to_owned());
        }
        let head = lines[..start].concat();
        let gap = if head.is_empty() || head.ends_with('\n') { "" } else { "\n" };
        Some([&head, gap, &self.text, &lines[end..].concat()].concat())
    }
}

/// What to put in a hook by hand.
pub fn command(project: &str) -> String {
    format!("greenproof check {} --staged || [ $? -eq 3 ] || exit 1", quoted(&folder(project)))
}

/// Starts the copy of Greenproof that ran `init`, for a commit made where it is not on `PATH`.
pub fn launcher(node: &str, program: &str) -> String {
    format!(
        "#!/bin/sh\n# Written by `greenproof init` for its pre-commit hook.\nnode={}\nprogram={}\n\
         [ -f \"$program\" ] || exit 127\n[ -x \"$node\" ] || node=node\nexec \"$node\" \"$program\" \"$@\"\n",
        quoted(node),
        quoted(program)
    )
}

/// git gives a script with no `#!` line to `sh`.
pub fn is_shell(script: &str) -> bool {
    let Some(shebang) = script.lines().next().and_then(|line| line.strip_prefix("#!")) else {
        return !script.contains('\0');
    };
    let mut words = shebang.split_whitespace().map(crate::files::path::file_name);
    words.find(|word| *word != "env" && !word.starts_with('-')).is_some_and(|program| SHELLS.contains(&program))
}

fn folder(project: &str) -> String {
    if project.is_empty() { ".".to_owned() } else { format!("./{project}") }
}

fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}
