//! Makes a shader's float arithmetic exact.
//!
//! WGSL lets a driver fuse and reorder operations. A fence hides the result of a float addition,
//! subtraction or multiplication from the driver, by an exclusive or with a zero that comes from a
//! buffer. The operations whose rounding WGSL leaves open are refused.

use naga::valid::{Capabilities, FunctionInfo, ModuleInfo, ValidationFlags, Validator};
use naga::{
    Arena, AtomicFunction, BinaryOperator, Block, Expression, Function, GlobalVariable, Handle,
    MathFunction, Module, Range, Scalar, ScalarKind, Span, Statement, SwizzleComponent, Type,
    TypeInner, UniqueArena, VectorSize,
};

/// The uniform that holds the zero.
const FENCE: &str = "fence";

/// Functions whose names start with this are left alone. Their results must only guide the work.
const EXEMPT: &str = "estimate_";

pub fn analyse(module: &Module) -> Result<ModuleInfo, String> {
    Validator::new(ValidationFlags::all(), Capabilities::RAY_QUERY | Capabilities::SUBGROUP)
        .validate(module)
        .map_err(|error| format!("{:?}", error.into_inner()))
}

/// Refuses what [`add_fences`] would.
pub fn refuse_inexact(module: &Module) -> Result<(), String> {
    add_fences(&mut module.clone())
}

pub fn add_fences(module: &mut Module) -> Result<(), String> {
    let info = analyse(module)?;
    let fence = module
        .global_variables
        .fetch_if(|global| global.name.as_deref() == Some(FENCE))
        .ok_or_else(|| format!("the shader lacks the uniform `{FENCE}`"))?;
    for (handle, function) in module.functions.iter_mut() {
        fence_function(function, &info[handle], &mut module.types, fence)?;
    }
    for (index, entry) in module.entry_points.iter_mut().enumerate() {
        fence_function(&mut entry.function, info.get_entry_point(index), &mut module.types, fence)?;
    }
    Ok(())
}

fn fence_function(
    function: &mut Function,
    info: &FunctionInfo,
    types: &mut UniqueArena<Type>,
    fence: Handle<GlobalVariable>,
) -> Result<(), String> {
    let name = function.name.clone().unwrap_or_default();
    if name.starts_with(EXEMPT) {
        return Ok(());
    }
    let refuse = |what: String| format!("`{name}` uses {what}, which is not exact");

    // An expression may only refer to earlier ones, so the arena is rebuilt in order.
    let mut arena: Arena<Expression> = Arena::new();
    let pointer = arena.append(Expression::GlobalVariable(fence), Span::UNDEFINED);
    let zero = arena.append(Expression::Load { pointer }, Span::UNDEFINED);
    let mut moved = Moved::default();
    for (old, mut expression, span) in function.expressions.drain() {
        let type_of = |of: Handle<Expression>| info[of].ty.inner_with(types);
        let rounds = rounds_once(&expression, old, type_of).map_err(refuse)?;
        let size = type_of(old).vector_size_and_scalar().and_then(|(size, _)| size);
        let is_packed =
            size == Some(VectorSize::Tri) && matches!(expression, Expression::AccessIndex { .. });
        moved.relink_expression(&mut expression).map_err(refuse)?;
        let copy = arena.append(expression, span);
        moved.copies.push(copy);
        moved.values.push(if rounds {
            append_fence(&mut arena, types, copy, size, zero)
        } else if is_packed {
            arena.append(unpacked(copy), span)
        } else {
            copy
        });
    }

    moved.relink_block(&mut function.body).map_err(refuse)?;
    let load_zero = Statement::Emit(Range::new_from_bounds(zero, zero));
    function.body.splice(0..0, Block::from_vec(vec![load_zero]));
    for (_, local) in function.local_variables.iter_mut() {
        moved.relink(&mut local.init);
    }
    function.named_expressions.clear();
    function.expressions = arena;
    Ok(())
}

/// Whether an expression needs a fence, or what about it is inexact.
fn rounds_once<'a>(
    expression: &Expression,
    handle: Handle<Expression>,
    type_of: impl Fn(Handle<Expression>) -> &'a TypeInner,
) -> Result<bool, String> {
    use BinaryOperator::{Add, Divide, Modulo, Multiply, Subtract};
    let is_float = |of: Handle<Expression>| type_of(of).scalar_kind() == Some(ScalarKind::Float);
    match *expression {
        _ if matches!(type_of(handle), TypeInner::Matrix { .. }) => Err("a matrix".to_owned()),
        Expression::Binary { op: Add | Subtract | Multiply, .. } => Ok(is_float(handle)),
        Expression::Binary { op: op @ (Divide | Modulo), .. } if is_float(handle) => {
            Err(format!("{op:?}"))
        }
        Expression::Math {
            fun: MathFunction::Abs | MathFunction::Min | MathFunction::Max, ..
        } => Ok(false),
        Expression::Math { fun, arg, .. } if is_float(arg) || is_float(handle) => {
            Err(format!("{fun:?}"))
        }
        Expression::As { expr, .. } if is_float(expr) != is_float(handle) => {
            Err("a conversion".to_owned())
        }
        _ => Ok(false),
    }
}

/// `vector.xyz`. On Metal a struct's vector of three may be packed into 12 bytes. So then is the sum
/// of two, which a fence cannot cast to a vector of 16. naga unpacks what it swizzles.
fn unpacked(vector: Handle<Expression>) -> Expression {
    Expression::Swizzle { size: VectorSize::Tri, vector, pattern: SwizzleComponent::XYZW }
}

/// Appends `bitcast<f32>(bitcast<u32>(value) ^ zero)`, for a scalar or a vector.
fn append_fence(
    arena: &mut Arena<Expression>,
    types: &mut UniqueArena<Type>,
    value: Handle<Expression>,
    size: Option<VectorSize>,
    zero: Handle<Expression>,
) -> Handle<Expression> {
    let mut shaped = |scalar: Scalar| {
        let vector = |size: VectorSize| TypeInner::Vector { size, scalar };
        let inner = size.map_or(TypeInner::Scalar(scalar), vector);
        types.insert(Type { name: None, inner }, Span::UNDEFINED)
    };
    let span = arena.get_span(value);
    let mut append = |expression: Expression| arena.append(expression, span);
    let left: Handle<Expression> =
        append(Expression::Bitcast { expr: value, ty: shaped(Scalar::U32) });
    let right = size.map_or(zero, |size| append(Expression::Splat { size, value: zero }));
    let hidden = append(Expression::Binary { op: BinaryOperator::ExclusiveOr, left, right });
    append(Expression::Bitcast { expr: hidden, ty: shaped(Scalar::F32) })
}

/// Where each expression of the old arena went.
#[derive(Default)]
struct Moved {
    copies: Vec<Handle<Expression>>,
    /// What each expression's users now read: the end of what was added after the copy, or else the copy.
    values: Vec<Handle<Expression>>,
}

impl Moved {
    fn relink<'a>(&self, handles: impl IntoIterator<Item = &'a mut Handle<Expression>>) {
        for handle in handles {
            *handle = self.values[handle.index()];
        }
    }

    /// Points an expression at the moved operands. It knows only what the shaders need. Anything
    /// else is refused until someone has vetted it.
    fn relink_expression(&self, expression: &mut Expression) -> Result<(), String> {
        match expression {
            Expression::Literal(_)
            | Expression::Constant(_)
            | Expression::ZeroValue(_)
            | Expression::FunctionArgument(_)
            | Expression::GlobalVariable(_)
            | Expression::LocalVariable(_)
            | Expression::CallResult(_)
            | Expression::AtomicResult { .. }
            | Expression::SubgroupOperationResult { .. }
            | Expression::WorkGroupUniformLoadResult { .. } => {}
            Expression::AccessIndex { base: only, .. }
            | Expression::Splat { value: only, .. }
            | Expression::Swizzle { vector: only, .. }
            | Expression::Load { pointer: only }
            | Expression::Unary { expr: only, .. }
            | Expression::Relational { argument: only, .. }
            | Expression::As { expr: only, .. }
            | Expression::Bitcast { expr: only, .. }
            | Expression::ArrayLength(only) => self.relink([only]),
            Expression::Compose { components, .. } => self.relink(components),
            Expression::Access { base, index } => self.relink([base, index]),
            Expression::Binary { left, right, .. } => self.relink([left, right]),
            Expression::Select { condition, accept, reject } => {
                self.relink([condition, accept, reject])
            }
            Expression::Math { arg, arg1, arg2, arg3, .. } => {
                self.relink([arg].into_iter().chain(arg1).chain(arg2).chain(arg3));
            }
            other => return Err(format!("{other:?}")),
        }
        Ok(())
    }

    fn relink_block(&self, block: &mut Block) -> Result<(), String> {
        block.iter_mut().try_for_each(|statement| self.relink_statement(statement))
    }

    fn relink_statement(&self, statement: &mut Statement) -> Result<(), String> {
        match statement {
            Statement::Break | Statement::Continue | Statement::ControlBarrier(_) => {}
            Statement::Emit(range) => {
                if let Some((first, last)) = range.first_and_last() {
                    *range = Range::new_from_bounds(
                        self.copies[first.index()],
                        self.values[last.index()],
                    );
                }
            }
            Statement::Block(block) => self.relink_block(block)?,
            Statement::If { condition, accept, reject } => {
                self.relink([condition]);
                self.relink_block(accept)?;
                self.relink_block(reject)?;
            }
            Statement::Loop { body, continuing, break_if } => {
                self.relink(break_if);
                self.relink_block(body)?;
                self.relink_block(continuing)?;
            }
            Statement::Return { value } => self.relink(value),
            Statement::Store { pointer, value } => self.relink([pointer, value]),
            Statement::WorkGroupUniformLoad { pointer, result } => self.relink([pointer, result]),
            Statement::SubgroupCollectiveOperation { argument, result, .. } => {
                self.relink([argument, result])
            }
            Statement::Call { arguments, result, .. } => {
                self.relink(arguments.iter_mut().chain(result))
            }
            Statement::Atomic { pointer, fun, value, result } => {
                if let AtomicFunction::Exchange { compare } = fun {
                    self.relink(compare);
                }
                self.relink([pointer, value].into_iter().chain(result));
            }
            other => return Err(format!("{other:?}")),
        }
        Ok(())
    }
}
