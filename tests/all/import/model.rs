//! Writes small glTF files.

use base64::Engine;
use bytemuck::{Pod, cast_slice};
use optimesh::{indexcodec, vertexcodec};
use serde_json::{Value, json};

use super::SQUARE;

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const U32: u32 = 5125;
pub const F32: u32 = 5126;

#[derive(Clone)]
pub struct Model {
    pub json: Value,
    pub data: Vec<u8>,
}

impl Model {
    /// One node. Accessor and view 0 have the corners, and 1 the indices.
    pub fn square() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [],
            "bufferViews": [],
            "buffers": [{}],
        });
        let mut model = Self { json, data: Vec::new() };
        model.accessor(&SQUARE, F32, "VEC3");
        model.accessor(&[0_u16, 1, 2, 0, 2, 3], U16, "SCALAR");
        model
    }

    /// The same, with both views compressed, and the indices in this mode.
    pub fn packed(version: i32, mode: &str) -> Self {
        let mut model = Self::square();
        model.json["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
        model.json["buffers"] = json!([{}, {"byteLength": 60}]);
        model.data.clear();
        model.pack_vertices(0, &SQUARE, version);
        let mut bytes = [0; 100];
        let encode = match mode {
            "TRIANGLES" => indexcodec::encode_index_buffer,
            _ => indexcodec::encode_index_sequence,
        };
        let length = encode(&mut bytes, &[0, 1, 2, 0, 2, 3]);
        model.pack(1, &bytes[..length], json!({"mode": mode, "count": 6, "byteStride": 2}));
        model
    }

    /// The square in Draco's plainest form, which has no entropy coding. With a skin, if asked.
    pub fn draco(is_skinned: bool) -> Self {
        let mut model = Self::square();
        // Each attribute's kind, data type, components, whether it is normalized, and id.
        let mut heads = vec![[0, 9, 3, 0, 7]];
        let mut values: Vec<u8> = cast_slice(&SQUARE).into();
        let mut ids = json!({"POSITION": 7});
        let mut packed = vec![0, 1];
        if is_skinned {
            model.skin();
            heads.extend([[4, 2, 4, 0, 1], [4, 2, 4, 1, 0]]);
            values.extend([[0, 1, 0, 0]; 4].as_flattened());
            values.extend([255, 0, 0, 0, 255, 0, 0, 0, 99, 99, 0, 0, 255, 0, 0, 0]);
            ids = json!({"POSITION": 7, "JOINTS_0": 1, "WEIGHTS_0": 0});
            model.json["accessors"][3]["componentType"] = json!(U8);
            model.json["accessors"][3]["normalized"] = json!(true);
            packed.extend([2, 3]);
        }
        // Version 2.2, a sequential mesh of two faces and four points, and one group of attributes.
        let start = [2, 2, 1, 0, 0, 0, 2, 4, 1, 0, 1, 2, 0, 2, 3, 1, heads.len() as u8];
        let raw = vec![0; heads.len()];
        model.data[..60].fill(0xff);
        let view =
            model.view(&[b"DRACO", &start[..], heads.as_flattened(), &raw, &values].concat());
        for accessor in packed {
            model.json["accessors"][accessor]["bufferView"] = json!(null);
        }
        model.primitive()["extensions"] =
            json!({"KHR_draco_mesh_compression": {"bufferView": view, "attributes": ids}});
        model.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
        model
    }

    /// A file that uses much of what can be read.
    pub fn elaborate() -> Self {
        let mut model = Self::square();
        model.patch(0, &[2], &[[2.0, 2.0, 0.0]]);
        model.morph(&[1.0, 2.0]);
        model.skin();
        let places = model.accessor(&[[0_i8, 0, 0], [0, 0, 9]], I8, "VEC3");
        let instancing =
            json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
        model.json["nodes"][1] = json!({"mesh": 0, "weights": [0.5, 0], "rotation": [0, 0, 1, 0], "extensions": instancing, "children": [2]});
        model.json["bufferViews"][0]["byteStride"] = json!(12);
        model.primitive()["mode"] = json!(5);
        model
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn view<T: Pod>(&mut self, items: &[T]) -> usize {
        let range = self.store(cast_slice(items));
        self.push("bufferViews", range)
    }

    pub fn accessor<T: Pod>(&mut self, items: &[T], component: u32, shape: &str) -> usize {
        let view = self.view(items);
        let entry = json!({"bufferView": view, "componentType": component, "count": items.len(), "type": shape});
        self.push("accessors", entry)
    }

    /// Makes an accessor sparse.
    pub fn patch(&mut self, accessor: usize, places: &[u8], values: &[[f32; 3]]) {
        let indices = json!({"bufferView": self.view(places), "componentType": U8});
        let sparse = json!({"count": places.len(), "indices": indices, "values": {"bufferView": self.view(values)}});
        self.json["accessors"][accessor]["sparse"] = sparse;
    }

    /// Adds morph targets, each of which lifts corner 2.
    pub fn morph(&mut self, lifts: &[f32]) {
        let target = |&lift| {
            let offsets =
                self.push("accessors", json!({"componentType": F32, "count": 4, "type": "VEC3"}));
            self.patch(offsets, &[2], &[[0.0, 0.0, lift]]);
            json!({"POSITION": offsets})
        };
        let targets = lifts.iter().map(target).collect();
        self.primitive()["targets"] = targets;
    }

    /// Corner 2 hangs half on a joint that is 8 above its place at binding.
    pub fn skin(&mut self) {
        let joints = self.accessor(&[[0_u8, 1, 0, 0]; 4], U8, "VEC4");
        let whole = [1.0_f32, 0.0, 0.0, 0.0];
        let weights = self.accessor(&[whole, whole, [0.5, 0.5, 0.0, 0.0], whole], F32, "VEC4");
        let lowered =
            |by| hullcast::glam::Mat4::from_translation([0.0, 0.0, by].into()).to_cols_array();
        let binds = self.accessor(&[lowered(0.0), lowered(-2.0)], F32, "MAT4");
        self.primitive()["attributes"] =
            json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
        self.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": binds}]);
        self.json["nodes"] = json!([{"mesh": 0, "skin": 0, "translation": [99, 0, 0]}, {"children": [2]}, {"translation": [0, 0, 10]}]);
        self.json["scenes"][0]["nodes"] = json!([0, 1]);
    }

    pub fn pack_vertices<T: Pod>(&mut self, view: usize, items: &[T], version: i32) {
        let (count, stride) = (items.len(), size_of::<T>());
        let mut bytes = vec![0; vertexcodec::encode_vertex_buffer_bound(count, stride)];
        let length = vertexcodec::encode_vertex_buffer_level(
            &mut bytes,
            cast_slice(items),
            count,
            stride,
            2,
            version,
        );
        self.pack(
            view,
            &bytes[..length],
            json!({"mode": "ATTRIBUTES", "count": count, "byteStride": stride}),
        );
    }

    pub fn meshopt(&mut self, view: usize) -> &mut Value {
        &mut self.json["bufferViews"][view]["extensions"]["EXT_meshopt_compression"]
    }

    pub fn with_uri(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0] = json!({"uri": uri, "byteLength": self.data.len()});
        format!("{json:#}")
    }

    pub fn gltf(&self) -> String {
        let data = base64::prelude::BASE64_STANDARD.encode(&self.data);
        self.with_uri(&format!("data:application/octet-stream;base64,{data}"))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.data.len()), word(text.len())];
        [header.as_flattened(), b"JSON", &text, &word(self.data.len()), b"BIN\0", &self.data]
            .concat()
    }

    fn pack(&mut self, view: usize, bytes: &[u8], mut layout: Value) {
        layout.as_object_mut().unwrap().append(self.store(bytes).as_object_mut().unwrap());
        self.json["bufferViews"][view]["buffer"] = json!(1);
        *self.meshopt(view) = layout;
    }

    fn store(&mut self, bytes: &[u8]) -> Value {
        let range = json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()});
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = json!(self.data.len());
        range
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }
}
