//! The values of an impartial game, as a recursion over its moves.

use super::builtins::Arguments;
use super::form::{Form, Kind};
use super::recursion::Routine;
use super::sequences::Entries;
use super::{Translator, beyond};
use crate::base::fault::Result;
use crate::lang::value::{Recurrence, Worth};
use crate::logic::automatic::BitOp;
use crate::logic::term::{Binder, Sort, Term};

impl Translator {
    pub fn game_value(&mut self, game: &Recurrence, position: &Form) -> Result<Form> {
        self.each_kind(position, &mut |this, position| {
            let value = match (game.has_parts, position.sequence_kind()) {
                (false, _) => this.worth(game, game.worth, position)?,
                (true, None) => this.worth(game, Worth::Grundy, position)?,
                (true, Some(_)) => this.nim_sum(game, position)?,
            };
            Ok(match game.worth {
                Worth::Grundy => value.into(),
                _ if game.has_parts => Form::truth(!value),
                _ => Form::truth(value),
            })
        })
    }

    fn nim_sum(&mut self, game: &Recurrence, parts: &Form) -> Result<Term> {
        let mut total = None::<Term>;
        for (is_there, part) in self.entries(parts)? {
            let value = self.given(&is_there, |this| this.worth(game, Worth::Grundy, &part))?;
            let value = Term::choose(&is_there, &value.unwrap_or_default(), &Term::default());
            total = Some(total.map_or(value.clone(), |total| total.bitwise(BitOp::Xor, &value)));
        }
        Ok(total.unwrap_or_default())
    }

    fn worth(&mut self, game: &Recurrence, worth: Worth, position: &Form) -> Result<Term> {
        self.require_key(position)?;
        let moves = Form::Known(game.moves.clone());
        let name = if worth == Worth::Grundy { "grundy" } else { "losing" };
        let routine =
            Routine { identity: vec![moves.identity(), worth as usize], name, parameters: &["p"] };
        let value = self.follow(&routine, std::slice::from_ref(position), &|this, position| {
            let options = this
                .call(&moves, &Arguments { positional: position.to_vec(), keywords: Vec::new() })?;
            let options = this.members(&options)?;
            // Every option must have a value, as the solver refuses a game that can loop.
            let values = Form::Items(Kind::List, this.worths(game, worth, options)?.into());
            let mut has = |value: &Term| {
                this.has_item(&values, &mut |this, own| Ok(this.term(own)?.equals(value)))
            };
            Ok(Form::from(match worth {
                Worth::Losing => !has(&true.into())?,
                Worth::LosingInMisere => {
                    !has(&true.into())? & this.has_item(&values, &mut |_, _| Ok(true.into()))?
                }
                Worth::Grundy => {
                    let least = this.variable("v", Sort::NATURAL);
                    let is_taken = this.has_item(&values, &mut |this, own| {
                        Ok(this.term(own)?.equals(&(&least).into()))
                    })?;
                    Term::bind(Binder::Least, &least, None, &!is_taken)
                }
            }))
        })?;
        self.term(&value)
    }

    fn worths(&mut self, game: &Recurrence, worth: Worth, options: Entries) -> Result<Entries> {
        let mut all = Entries::new();
        for (is_there, option) in options {
            let value = self.given(&is_there, |this| match &option {
                Form::Family(family) => {
                    this.remade(family, |this, options| this.worths(game, worth, options))
                }
                _ => this.each_kind(&option, &mut |this, option| match (
                    game.has_parts,
                    option.sequence_kind(),
                ) {
                    (false, _) => this.worth(game, worth, option).map(Form::from),
                    (true, Some(Kind::Tuple)) => this.nim_sum(game, option).map(Form::from),
                    (true, _) => Err(beyond("follow a move that does not give a tuple of parts")),
                }),
            })?;
            all.extend(value.map(|value| (is_there, value)));
        }
        Ok(all)
    }
}
