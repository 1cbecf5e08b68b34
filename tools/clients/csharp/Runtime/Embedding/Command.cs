using System.Collections;

namespace Tickbox
{
    /// <summary>
    /// A line of an input log, for <see cref="Simulation.Step"/>. Values are as in
    /// <see cref="Client.Message"/>; a vector is a list of two numbers.
    /// </summary>
    public sealed class Command
    {
        private readonly string line;

        /// <summary>A command that is JSON already, on one line.</summary>
        public Command(string line)
        {
            this.line = line;
        }

        public static Command Join(uint player, string name = null, IDictionary vars = null) =>
            End(Begin("join", player).Optional("name", name).Optional("vars", vars));

        public static Command Leave(uint player) => End(Begin("leave", player));

        public static Command Disconnect(uint player) => End(Begin("disconnect", player));

        public static Command Reconnect(uint player) => End(Begin("reconnect", player));

        public static Command Input(uint player, IDictionary input, long? seen = null) =>
            End(Begin("input", player).Key("input").Any(input).Optional("seen", seen));

        public static Command Message(uint player, string name, object data = null) =>
            End(Begin("message", player).Key("name").Value(name).Optional("data", data));

        /// <summary>Runs Lua as the match.</summary>
        public static Command Do(string lua) => End(Begin("do").Key("lua").Value(lua));

        public override string ToString() => line;

        private static JsonWriter Begin(string type) => new JsonWriter().BeginObject().Key("type").Value(type);

        private static JsonWriter Begin(string type, uint player) => Begin(type).Key("player").Value((long)player);

        private static Command End(JsonWriter json) => new Command(json.EndObject().ToString());
    }
}
