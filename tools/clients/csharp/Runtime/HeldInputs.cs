using System;
using System.Collections.Generic;

namespace Tickbox
{
    internal enum InputShape { Pair, Number, Button }

    /// <summary>
    /// What the player is holding, and which of it the server has yet to hear. An engine polls its inputs
    /// at any frame rate, and a message for each poll would soon pass the server's limit.
    /// </summary>
    internal sealed class HeldInputs
    {
        private sealed class Input
        {
            public string Kind;
            public InputShape Shape;
            public float X = float.NaN; // equal to nothing, so that the first value is sent
            public float Y;
            public bool IsSet; // since the last message
            public bool IsChanged;
        }

        private readonly Dictionary<string, Input> inputs = new Dictionary<string, Input>();
        private readonly double intervalMs;
        private double sentMs = double.NegativeInfinity;
        private bool buttonChanged;

        public HeldInputs(Welcome welcome)
        {
            intervalMs = 500.0 / welcome.TickRate;
            foreach (KeyValuePair<string, JsonValue> member in welcome.Json["inputs"].Members)
            {
                string kind = member.Value.AsString();
                InputShape shape = kind == "button" ? InputShape.Button
                    : kind == "axis" ? InputShape.Number
                    : InputShape.Pair;
                inputs[member.Key] = new Input { Kind = kind, Shape = shape };
            }
        }

        public bool HasChanges { get; private set; }

        /// <summary>A button goes at once. The rest goes at most twice a tick, and only to a server.</summary>
        public bool IsDue(bool connected) =>
            buttonChanged || (HasChanges && connected && Clock.NowMs - sentMs >= intervalMs);

        /// <summary>Returns false, having done nothing, if it would undo a press or release that is unsent.</summary>
        public bool TrySet(string name, InputShape shape, float x, float y)
        {
            Input input;
            if (!inputs.TryGetValue(name, out input))
            {
                throw new ArgumentException($"the game has no input \"{name}\", only {string.Join(", ", inputs.Keys)}");
            }
            if (input.Shape != shape) throw new ArgumentException($"the input \"{name}\" is of the kind {input.Kind}");
            if (!float.IsFinite(x) || !float.IsFinite(y))
            {
                throw new ArgumentException($"the input \"{name}\" is given a number that is not finite");
            }

            if (x != input.X || y != input.Y)
            {
                if (shape == InputShape.Button && input.IsChanged) return false;
                buttonChanged |= shape == InputShape.Button;
                HasChanges = input.IsChanged = true;
            }
            input.X = x;
            input.Y = y;
            input.IsSet = true;
            return true;
        }

        /// <summary>Writes those that have been set since the last message.</summary>
        public void Write(JsonWriter json)
        {
            json.BeginObject();
            foreach (KeyValuePair<string, Input> entry in inputs)
            {
                Input input = entry.Value;
                if (!input.IsSet) continue;
                json.Key(entry.Key);
                if (input.Shape == InputShape.Button) json.Value(input.X != 0);
                else if (input.Shape == InputShape.Number) json.Value(input.X);
                else json.BeginList().Value(input.X).Value(input.Y).EndList();
            }
            json.EndObject();
        }

        public void MarkSent()
        {
            foreach (KeyValuePair<string, Input> entry in inputs) entry.Value.IsSet = entry.Value.IsChanged = false;
            HasChanges = buttonChanged = false;
            sentMs = Clock.NowMs;
        }
    }
}
