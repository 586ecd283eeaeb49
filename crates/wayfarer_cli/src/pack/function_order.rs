//! Puts a WebAssembly program's similar functions side by side, which makes it a tenth smaller once
//! it is compressed. Bevy has thousands of near copies, and gzip looks back only 32 KiB.

use std::{collections::HashSet, convert::Infallible};

use wasm_encoder::{
    CodeSection, FunctionSection, Module,
    reencode::{Error, Reencode},
};
use wasmparser::{
    CodeSectionReader, ElementItems, FunctionSectionReader, Parser, Payload, TypeRef,
};

/// Whether near copies often differ in this opcode: `block`, `i32.const`, `i32.add`, and those of
/// locals and memory.
fn is_incidental(opcode: u8) -> bool {
    matches!(opcode, 0x02 | 0x41 | 0x6a | 0x20..=0x22 | 0x28..=0x3e)
}

/// The same program, with its functions in the order of their opcodes.
pub fn sort(program: &[u8]) -> Result<Vec<u8>, Error> {
    let (mut imported, mut in_tables, mut keys) = (0, HashSet::new(), Vec::new());
    for payload in Parser::new(0).parse_all(program) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::ElementSection(section) => {
                for element in section {
                    if let ElementItems::Functions(indices) = element?.items {
                        in_tables.extend(indices.into_iter().flatten());
                    }
                }
            }
            Payload::CodeSectionEntry(body) => {
                let operators = body.get_operators_reader()?.into_iter_with_offsets();
                let opcodes = operators.map(|it| it.map(|(_, offset)| program[offset]));
                let opcodes: Vec<_> = opcodes.collect::<Result<_, _>>()?;
                let outline =
                    Vec::from_iter(opcodes.iter().copied().filter(|&it| !is_incidental(it)));
                // Those are seldom called by index, so with them last, the indices in calls are short.
                let is_in_table = in_tables.contains(&(imported + keys.len() as u32));
                keys.push((is_in_table, outline, opcodes, body.as_bytes()));
            }
            _ => {}
        }
    }
    let mut old_places: Vec<_> = (0..keys.len()).collect();
    old_places.sort_by_key(|&place| &keys[place]);
    let mut new_places = vec![0; keys.len()];
    for (new, &old) in (0..).zip(&old_places) {
        new_places[old] = new;
    }
    let (mut module, mut order) = (
        Module::new(),
        Order {
            imported,
            old_places,
            new_places,
        },
    );
    order.parse_core_module(&mut module, Parser::new(0), program)?;
    Ok(module.finish())
}

struct Order {
    /// Imported functions have the first indices, and keep them.
    imported: u32,
    /// For each function in the new order, where it was.
    old_places: Vec<usize>,
    /// For each function in the old order, where it goes.
    new_places: Vec<u32>,
}

impl Reencode for Order {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32, Error> {
        Ok(match index.checked_sub(self.imported) {
            Some(place) => self.imported + self.new_places[place as usize],
            None => index,
        })
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        let types: Vec<_> = section.into_iter().collect::<Result<_, _>>()?;
        for &place in &self.old_places {
            functions.function(types[place]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        let bodies: Vec<_> = section.into_iter().collect::<Result<_, _>>()?;
        for place in self.old_places.clone() {
            self.parse_function_body(code, bodies[place].clone())?;
        }
        Ok(())
    }
}
