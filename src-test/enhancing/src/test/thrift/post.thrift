// The classes in ../generated-sources come from this file:
//   thrift -out ../generated-sources --gen java:generated_annotations=suppress post.thrift
namespace java post

struct Part { 1: i32 id }

union Content { 1: Part part }

exception Refused { 1: Part part }

struct Parcel {
  1: list<Part> parts
  2: optional map<string, Part> spares
  3: optional Content content
}
