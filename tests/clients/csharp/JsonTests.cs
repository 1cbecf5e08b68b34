using System;
using System.Collections.Generic;
using System.Linq;

namespace Tickbox.Tests
{
    // A value goes through the writer, the native library and the reader.
    internal static class JsonTests
    {
        public static void ReadsEveryKind()
        {
            JsonValue data = Echo(new Dictionary<string, object>
            {
                { "", "" }, { "a", new object[] { new[] { 1, 2 }, false, "]" } },
                { "big", (1L << 53) + 1 }, { "small", -1.25e-9 },
            });
            Check.Items("String List Number Number", Kinds(data));
            Check.True(data.Count == 4 && data["a"].Count == 3 && data["a"][0][1].AsInt() == 2, "lists nest");
            Check.True(!data["a"][1].AsBool(true) && data["a"][2].Is("]") && data[""].Is(""), "it reads words");
            Check.Equal((1L << 53) + 1, data["big"].AsLong());
            Check.Equal(-1.25e-9, data["small"].AsDouble());
            Check.Equal("[[1,2],false,\"]\"]", data["a"].ToString());
            Check.Equal(data.ToString(), Echo(data).ToString());
        }

        public static void WhatIsMissingGivesTheDefaultAndAnotherKindThrows()
        {
            JsonValue data = Echo(new object[] { "five", 1L << 40 });
            JsonValue missing = data[2]["x"][-1];
            Check.True(
                missing.Kind == JsonKind.Missing && missing.Count == 0 && !missing.GetEnumerator().MoveNext(),
                "nothing");
            Check.True(missing.AsInt(4) == 4 && missing.AsString() == null && !missing.Clone().HasValue, "defaults");
            Check.Holds("five", Check.Throws<InvalidCastException>(() => data[0].AsInt()).Message);
            Check.Throws<OverflowException>(() => data[1].AsInt());
        }

        public static void ManyStringsOutgrowThePool()
        {
            for (int batch = 0; batch < 10; batch++)
            {
                string[] words = Enumerable.Range(batch * 1000, 1000).Select(i => $"w{i}").ToArray();
                Check.Items(string.Join(" ", words), Echo(words).Select(word => word.AsString()));
            }
        }

        public static void RefusesWhatJsonCannotHold()
        {
            var loop = new List<object>();
            loop.Add(loop);
            foreach (object data in new[] { loop, double.NaN, new object(), new Dictionary<int, int> { { 1, 2 } } })
            {
                Check.Throws<ArgumentException>(() => Command.Message(1, "echo", data));
            }
        }

        private static IEnumerable<JsonKind> Kinds(JsonValue data)
        {
            foreach (KeyValuePair<string, JsonValue> member in data.Members) yield return member.Value.Kind;
        }

        private static JsonValue Echo(object data)
        {
            using (Simulation match = Simulation.Load(Rig.Yard))
            {
                return match.Step(Command.Join(1), Command.Message(1, "echo", data))
                    .Single(each => each.Name == "echo")["data"];
            }
        }
    }
}
